package bridge

import (
	"errors"
	"math"

	"github.com/ebb/ebb/core/engine"
	"github.com/ebb/ebb/core/track"
)

func handleRecord(eng *engine.Engine, call *Call) error {
	return eng.RecordStream(func(addPlay func(*engine.Play) error) error {
		var play engine.Play
		decodeAndAdd := bindPlay(&play).afterDecode(func() error {
			if err := addPlay(&play); err != nil {
				return &validationError{message: "is rejected: " + err.Error()}
			}
			play = engine.Play{}
			return nil
		})
		return call.decodeArgs(schema{"play": decodeAndAdd, "plays": call.bindChunkedElements(decodeAndAdd)})
	})
}

func handleUpdate(eng *engine.Engine, call *Call) error {
	var play engine.Play
	if err := call.decodeArgs(schema{"play": bindPlay(&play)}); err != nil {
		return err
	}
	return eng.Update(play)
}

func handleRemove(eng *engine.Engine, call *Call) error {
	var play engine.Play
	var item track.Track
	var from, to int64 = math.MinInt64, math.MaxInt64
	var hasPlay, hasTrack, hasRange bool
	err := call.decodeArgs(schema{"selector": bindObject(schema{
		"play":  bindPlay(&play).trackPresence(&hasPlay),
		"track": bindTrack(&item).trackPresence(&hasTrack),
		"from":  bindTimestamp(&from).trackPresence(&hasRange),
		"to":    bindTimestamp(&to).trackPresence(&hasRange),
	})})
	if err != nil {
		return err
	}
	var removedCount int
	switch {
	case hasPlay && !hasTrack && !hasRange:
		removedCount, err = eng.RemovePlay(play.Play)
	case hasTrack && !hasPlay && !hasRange:
		removedCount, err = eng.RemoveTrack(item)
	case hasRange && !hasPlay && !hasTrack:
		removedCount, err = eng.RemoveSpan(from, to)
	default:
		err = &Error{Code: "invalid", Err: errors.New("selector must be exactly one of { play }, { track } and { from, to }")}
	}
	call.Response.Int(removedCount)
	return err
}

// handleStatus writes the type EngineStatus of src/host.ts.
func handleStatus(eng *engine.Engine, call *Call) error {
	status, encoder := eng.Status(), &call.Response
	var corruptionErrors []string
	for _, err := range status.Damage {
		corruptionErrors = append(corruptionErrors, err.Error())
	}
	encoder.ObjStart()
	writeInt(encoder, "plays", status.Plays)
	writeBool(encoder, "paused", status.Paused)
	writeInt(encoder, "library", status.LibraryItems)
	writeInt(encoder, "tableItems", status.TableItems)
	writeOptionalString(encoder, "tableAttribution", status.TableAttribution)
	writeInt(encoder, "storedBytes", status.StoredBytes)
	writeOptionalStrings(encoder, "corruptionErrors", corruptionErrors)
	encoder.ObjEnd()
	return nil
}
