package tabular

import "strings"

// Columns that identify the kind of XML document. Their cells are empty.
const (
	PropertyListColumn = "list of plist tracks"
	RhythmDBColumn     = "list of rhythmdb entries"
)

// readXML reads the records of a Last.fm API response, an iTunes library or a Rhythmbox database.
func readXML(input streamBuffer, visitor Visitor) error {
	f := &flattener{visitor: visitor}
	var visit func(*xmlTag) error
	var rootName string
	err := input.scanTags(func(tag *xmlTag) error {
		if visit == nil {
			if strings.HasPrefix(tag.name, "?") || strings.HasPrefix(tag.name, "!") {
				return nil
			}
			rootName = strings.Clone(tag.name)
			visit = newTagVisitor(f, rootName)
		}
		return visit(tag)
	})
	if err == nil && f.recordNumber == 0 && rootName != "lfm" && rootName != "rhythmdb" {
		return ErrUnknownXML
	}
	return f.resolveError(err)
}

func newTagVisitor(f *flattener, rootName string) func(*xmlTag) error {
	switch rootName {
	case "plist":
		f.getOrAddChild(&f.root, nil, PropertyListColumn)
		return (&propertyListReader{flattener: f}).visitTag
	case "rhythmdb":
		f.getOrAddChild(&f.root, nil, RhythmDBColumn)
		return (&elementReader{flattener: f, recordName: "entry", attributeName: "type"}).visitTag
	}
	return (&elementReader{flattener: f, recordName: "track", attributeName: "nowplaying"}).visitTag
}

// setText sets the cell of key in parent to text, which is escaped XML.
func (f *flattener) setText(parent *pathNode, key, text string) {
	if text == "" {
		return
	}
	if node := f.getOrAddChild(parent, nil, key); node != nil {
		f.setCell(node, string(appendUnescaped(nil, text)))
	}
}

// An elementReader converts each element called recordName to a row, with the column names of Last.fm's JSON.
type elementReader struct {
	*flattener
	recordName, attributeName string
	path                      []*pathNode // the open elements of the current record
}

func (e *elementReader) visitTag(tag *xmlTag) error {
	switch {
	case tag.name == e.recordName && tag.isStart:
		e.path = append(e.path[:0], &e.root)
		e.setText(&e.root, "@attr."+e.attributeName, tag.getAttribute(e.attributeName))
	case len(e.path) == 0:
		return nil
	case len(e.path) > maxDepth:
		return ErrTooDeep
	case tag.isStart:
		node := e.getOrAddChild(e.path[len(e.path)-1], nil, tag.name)
		if node == nil {
			return ErrNoHeader
		}
		e.path = append(e.path, node)
		e.setCell(node, string(appendUnescaped(nil, tag.text)))
		e.setText(node, "uts", tag.getAttribute("uts"))
	}
	if tag.isEnd {
		if e.path = e.path[:len(e.path)-1]; len(e.path) == 0 {
			return e.emitRecord(true)
		}
	}
	return nil
}

// A propertyListReader converts each dictionary in the top-level dictionary "Tracks" to a row.
type propertyListReader struct {
	*flattener
	depth        int    // the number of open dictionaries
	section, key string // the latest key at depth 1, and at recordDepth
}

func (p *propertyListReader) visitTag(tag *xmlTag) error {
	const recordDepth = 3
	isInRecord := p.depth == recordDepth && p.section == "Tracks"
	switch {
	case tag.name == "dict" && !tag.isEnd:
		p.depth++
	case tag.name == "dict" && !tag.isStart:
		if p.depth--; isInRecord {
			return p.emitRecord(true)
		}
	case tag.name == "key" && tag.isStart && p.depth == 1:
		p.section = strings.Clone(tag.text)
	case !tag.isStart, !isInRecord:
	case tag.name == "key":
		p.key = strings.Clone(tag.text)
	case tag.name == "true":
		p.setText(&p.root, p.key, "true")
	case !tag.isEnd:
		p.setText(&p.root, p.key, tag.text)
	}
	return nil
}
