package tabular

import "strings"

// maxCellBytes truncates a list or a shared string that is already longer than any valid name.
const maxCellBytes = 8 << 10

// A flattener converts nested records to rows. A column is named by its path, as in "track.artist.name", and
// the values of a list share one cell.
type flattener struct {
	visitor           Visitor
	root              pathNode
	names             []string
	cells             []string
	filledColumns     []int // avoids clearing every column; free-form records create thousands
	reportedNameCount int   // len(names) at the last call of visitor.Header
	hasHeader         bool
	recordNumber      int
}

// A pathNode is a key path that has occurred in a record.
type pathNode struct {
	key, path string
	column    int
	children  map[string]*pathNode
	// Records repeat their keys in order, so these predictions avoid most map lookups.
	firstChild, nextSibling *pathNode
}

// getOrAddChild returns the node of key in parent, or nil if a new node would exceed maxColumns or
// maxKeyBytes. previous is the node of the preceding key, or nil.
func (f *flattener) getOrAddChild(parent, previous *pathNode, key string) *pathNode {
	predicted := &parent.firstChild
	if previous != nil {
		predicted = &previous.nextSibling
	}
	if *predicted != nil && (*predicted).key == key {
		return *predicted
	}
	child := parent.children[key]
	if child == nil && len(f.names) < maxColumns && len(key) <= maxKeyBytes {
		child = &pathNode{key: strings.Clone(key), column: len(f.names)}
		if child.path = child.key; parent != &f.root {
			// An object is not a column itself: "artist" must not shadow "artist.name".
			child.path, f.names[parent.column] = parent.path+"."+key, ""
		}
		if parent.children == nil {
			parent.children = map[string]*pathNode{}
		}
		parent.children[child.key] = child
		f.names, f.cells = append(f.names, child.path), append(f.cells, "")
	}
	*predicted = child
	return child
}

func (f *flattener) setCell(node *pathNode, value string) {
	switch cell := &f.cells[node.column]; {
	case *cell == "":
		*cell, f.filledColumns = trimCell(value), append(f.filledColumns, node.column)
	case len(*cell) < maxCellBytes && value != "":
		*cell += ListSeparator + trimCell(value)
	}
}

func (f *flattener) clearCells() {
	for _, column := range f.filledColumns {
		f.cells[column] = ""
	}
	f.filledColumns = f.filledColumns[:0]
}

// emitRecord passes the current record to the visitor and clears it.
func (f *flattener) emitRecord(isValid bool) error {
	defer f.clearCells()
	f.recordNumber++
	if isValid && f.reportedNameCount < len(f.names) {
		f.reportedNameCount = len(f.names)
		f.hasHeader = f.visitor.Header(f.names) == HeaderRow || f.hasHeader
	}
	switch {
	case !f.hasHeader && f.recordNumber >= maxRowsBeforeHeader:
		return f.resolveError(nil)
	case !isValid:
		return f.visitor.Row(f.recordNumber, nil)
	case f.hasHeader:
		return f.visitor.Row(f.recordNumber, f.cells)
	}
	return nil
}

// resolveError returns the source's result, given err from the parser.
func (f *flattener) resolveError(err error) error {
	switch {
	case err != nil, f.hasHeader:
		return err
	case f.recordNumber == 0:
		return ErrEmpty
	case f.reportedNameCount == 0 && len(f.names) > 0:
		return ErrBadJSON
	}
	return ErrNoHeader
}
