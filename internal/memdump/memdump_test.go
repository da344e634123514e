package memdump

import (
	"bytes"
	"errors"
	"reflect"
	"slices"
	"testing"
)

type point struct {
	at     int64
	isSeen bool
}

type node struct {
	name     string
	next     *node
	points   []point
	prefix   []point
	names    []string
	empty    []int
	absent   []int
	groups   [2][][]int32
	byName   map[string][]int32
	noValues map[int]bool
	shared   *point
	callback func()   `memdump:"-"`
	scratch  [3]int32 `memdump:"-"`
}

func newGraph(shared *point) *node {
	root := &node{
		name: "root", points: make([]point, 5000), names: []string{"a", "", "é"}, empty: []int{}, absent: nil,
		groups: [2][][]int32{{{1, 2}, nil, {3}}}, byName: map[string][]int32{"x": {1}, "y": nil, "": {2, 3}}, shared: shared,
	}
	for i := range root.points {
		root.points[i] = point{int64(i), i%3 == 0}
	}
	root.prefix, root.next = root.points[:4000], &node{name: "child", next: root, noValues: map[int]bool{}}
	return root
}

func decodeGraph(data []byte, shared *point) (root *node, err error) {
	err = Decode(bytes.NewReader(data), len(data), &root, shared)
	return root, err
}

func encodeGraph(root *node) []byte { return slices.Concat(Encode(&root, root.shared)...) }

func TestDecodeRestoresValuesAndSharing(t *testing.T) {
	original, otherShared := newGraph(&point{at: 1}), &point{at: 2}
	original.callback, original.scratch = func() {}, [3]int32{1, 2, 3}
	data := encodeGraph(original)
	if arrayBytes := 16 * len(original.points); len(data) > arrayBytes+1000 {
		t.Errorf("the dump has %d bytes, expected one copy of an array of %d", len(data), arrayBytes)
	}
	restored, err := decodeGraph(data, otherShared)
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(restored, newGraph(otherShared)) {
		t.Error("the restored graph differs from the original without its omitted fields")
	}
	if restored.next.next != restored || restored.shared != otherShared || &restored.prefix[0] != &restored.points[0] {
		t.Error("the restored graph does not share memory as the original does")
	}
	if extended := append(restored.prefix, point{at: -1}); extended[4000] == restored.points[4000] {
		t.Error("an append to the prefix overwrote the slice that it aliases")
	}
}

func TestDecodeRejectsEveryDamagedByteAndTruncation(t *testing.T) {
	data := encodeGraph(newGraph(new(point)))
	for offset := 0; offset < len(data); offset += 1 + offset/100 {
		damaged := bytes.Clone(data)
		damaged[offset] ^= 0x10
		for name, input := range map[string][]byte{"damaged": damaged, "truncated": data[:offset]} {
			if _, err := decodeGraph(input, new(point)); !errors.Is(err, ErrCorrupt) {
				t.Fatalf("%s at byte %d: got %v, expected ErrCorrupt", name, offset, err)
			}
		}
	}
}

func TestEncodePanicsOnAnUntaggedFunction(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("a function field was accepted")
		}
	}()
	Encode(new(struct{ callback func() }))
}

func FuzzDecode(f *testing.F) {
	f.Add(encodeGraph(&node{name: "small", names: []string{"a"}, shared: new(point)}))
	f.Fuzz(func(t *testing.T, data []byte) {
		if restored, err := decodeGraph(data, new(point)); err == nil && restored.name != "small" {
			t.Errorf("a modified dump was accepted, with the name %q", restored.name)
		}
	})
}
