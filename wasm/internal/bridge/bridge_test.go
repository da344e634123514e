package bridge

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/go-faster/jx"

	"github.com/ebb/ebb/core/engine"
	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/track"
)

func callMethod(eng *engine.Engine, method, args string, chunks ...string) (response string, err error) {
	call := Call{Context: context.Background(), Method: []byte(method), Args: []byte(args), SendChunk: func([]byte) {}}
	call.ReadChunk = func(index int, _ []byte) []byte {
		if index == len(chunks) {
			return nil
		}
		return []byte(chunks[index])
	}
	err = HandleCall(eng, &call)
	return call.Response.String(), err
}

func openEngine(t *testing.T, options engine.Options) *engine.Engine {
	t.Helper()
	eng, err := engine.Open(options)
	if err != nil {
		t.Fatal(err)
	}
	return eng
}

type panickingStore struct {
	history.MemoryStore
	shouldPanic bool
}

func (s *panickingStore) Commit(base history.Version, deletedKeys []int64, addedRecords [][]byte) (history.Version, error) {
	if s.shouldPanic {
		panic("injected panic")
	}
	return s.MemoryStore.Commit(base, deletedKeys, addedRecords)
}

func TestPanicBecomesErrorAndEngineStaysUsable(t *testing.T) {
	store := &panickingStore{shouldPanic: true}
	eng := openEngine(t, engine.Options{Store: store})
	if _, err := callMethod(eng, "record", `{"play":{"title":"a","at":1}}`); GetErrorCode(err) != "internal" {
		t.Fatalf("record returned %v, expected an internal error", err)
	}
	store.shouldPanic = false
	if _, err := callMethod(eng, "record", `{"play":{"title":"b","at":2}}`); err != nil {
		t.Fatal(err)
	}
	const expected = `{"plays":[0,2,0,0],"tracks":[{"title":"b"}]}`
	if actual, _ := callMethod(eng, "history", `{}`); actual != expected {
		t.Errorf("history = %s, expected %s", actual, expected)
	}
}

func FuzzArguments(f *testing.F) {
	for _, args := range []string{
		`{}`,
		`{"plays":[{"title":"a","at":1,"id":1e3,"tags":["b"],"playedMs":0.5}]}`,
		`{"options":{"count":3,"at":-1}}`,
		`{"subject":{"track":{"title":"a"}},"rule":"block"}`,
		`{"selector":{"from":0}}`,
		`{"changes":{"novelty":1},"reset":["paused"]}`,
		`{"tracks":[{"title":"a","id":"b"}]}`,
		`{"options":{"radio":{"artist":"b"},"queue":[{"title":"c"}]}}`,
	} {
		f.Add(args)
	}
	f.Fuzz(func(t *testing.T, args string) {
		eng := openEngine(t, engine.Options{ManualFit: true})
		for _, method := range slices.Concat([]string{"record"}, slices.Sorted(maps.Keys(handlers))) {
			if method == "close" || method == "erase" {
				continue
			}
			response, err := callMethod(eng, method, args)
			if GetErrorCode(err) == "internal" || err == nil && response != "" && !jx.Valid([]byte(response)) {
				t.Errorf("%s returned %q, %v; expected valid JSON or a non-internal error", method, response, err)
			}
		}
	})
}

func TestChunksContinueTheArrayArgument(t *testing.T) {
	eng := openEngine(t, engine.Options{})
	for _, testCase := range []struct{ method, args, first, second, statusField string }{
		{"record", `{"plays":[]}`, `[{"title":"a","at":1}]`, `[{"title":"b","at":2},{"title":"c","at":3}]`, `"plays":3`},
		{"library.set", `{"tracks":[]}`, `[{"title":"a","id":1}]`, `[{"title":"b","id":2},{"title":"c","id":3}]`, `"library":3`},
		{"library.remove", `{"ids":[]}`, `[1]`, `[3]`, `"library":1`},
	} {
		if _, err := callMethod(eng, testCase.method, testCase.args, testCase.first, testCase.second); err != nil {
			t.Fatal(err)
		}
		if status, _ := callMethod(eng, "status", `{}`); !strings.Contains(status, testCase.statusField) {
			t.Errorf("after %s, status = %s, expected %s", testCase.method, status, testCase.statusField)
		}
	}
	const feedback = `{"blocked":false,"heard":false}`
	actual, _ := callMethod(eng, "getFeedback", `{"subjects":[]}`, `[{"tag":"a"}]`, `[{"tag":"b"}]`)
	if expected := "[" + feedback + "," + feedback + "]"; actual != expected {
		t.Errorf("getFeedback = %s, expected %s", actual, expected)
	}
}

func TestErrorInChunkNamesIndexInWholeArray(t *testing.T) {
	eng := openEngine(t, engine.Options{})
	_, err := callMethod(eng, "library.set", `{"tracks":[]}`, `[{"title":"a"},{"title":"b"}]`, `[{"title":"c","tags":["d",5]}]`)
	if expected := "tracks[2].tags[1] must be a string"; err == nil || err.Error() != expected {
		t.Errorf("error = %v, expected %q", err, expected)
	}
	if count := eng.Status().LibraryItems; count != 0 {
		t.Errorf("the library has %d tracks, expected 0", count)
	}
}

func TestPredictDoesNotAllocate(t *testing.T) {
	eng := openEngine(t, engine.Options{ManualFit: true})
	for i := range 300 {
		item := track.Track{Title: fmt.Sprint(i % 50), Artist: fmt.Sprint("artist ", i%10), Album: "album", Tags: []string{"a", "b"}}
		item.ID = track.ID{Text: item.Title, Numeric: true}
		if err := eng.Record(engine.Play{Track: item, At: int64(i) * 200_000}); err != nil {
			t.Fatal(err)
		}
	}
	call := Call{Method: []byte("predict"), Args: []byte(`{"options":{"count":20,"at":60000000}}`)}
	allocationCount := testing.AllocsPerRun(10, func() {
		call.Response.Reset()
		if err := HandleCall(eng, &call); err != nil {
			t.Fatal(err)
		}
	})
	if resultCount := strings.Count(call.Response.String(), `"tags":["a","b"]`); allocationCount != 0 || resultCount != 20 {
		t.Errorf("%v allocations for %d results, expected 0 for 20", allocationCount, resultCount)
	}
}

func FuzzAppendQuoted(f *testing.F) {
	for _, value := range []string{"", "plain ASCII text", "é\x1f", `12345678"`, "1234567\\", "\n2345678"} {
		f.Add(value)
	}
	f.Fuzz(func(t *testing.T, value string) {
		var expected jx.Writer
		if expected.Str(value); string(appendQuoted(nil, value)) != expected.String() {
			t.Errorf("appendQuoted(%q) = %s, expected %s", value, appendQuoted(nil, value), expected.Buf)
		}
	})
}
