package playlog

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/ebb/ebb/core/history"
)

// The model's plays are reports of a fixed set of listens, which are numbered in time order.
const (
	modelListenCount = 24
	modelTitleCount  = 5
	modelIntervalMs  = 25 * minute
)

// A modelReport is one source's report of a listen.
type modelReport struct {
	listen int
	source string
}

func (r modelReport) toPlay() history.Play {
	play := newTimedPlay(fmt.Sprint("Café ", r.listen%modelTitleCount), int64(r.listen)*modelIntervalMs, 200*second)
	if r.source == "scrobbles" {
		play = withArtist("The Mara Voss", newPlay(fmt.Sprint("cafe ", r.listen%modelTitleCount), play.At+3*second))
	}
	return play
}

// A modelEdit sets a register at a time. A listen's register is "removed", or "restored" for reports with its exact start.
type modelEdit struct {
	time            int64
	register, value string
}

// A modelLayer is what a device has stored itself, or what one import added.
type modelLayer struct {
	batchID int64
	reports []modelReport
	edits   []modelEdit
}

// A model is the reference for one device. Its first layer is the local one.
type model []modelLayer

func (m model) getValue(register string, acceptedValues ...string) string {
	var latest modelEdit
	for _, layer := range m {
		for _, edit := range layer.edits {
			if edit.register == register && edit.time > latest.time && (acceptedValues == nil || slices.Contains(acceptedValues, edit.value)) &&
				(edit.value != "removed" || m.getValue(fmt.Sprint("revoked ", edit.time)) == "") {
				latest = edit
			}
		}
	}
	return latest.value
}

func (m model) isRemoved(report modelReport) bool {
	if report.source == "scrobbles" {
		return m.getValue(strconv.Itoa(report.listen), "removed") != ""
	}
	return m.getValue(strconv.Itoa(report.listen)) == "removed"
}

func (m model) containsReport(report modelReport) bool {
	return slices.ContainsFunc(m, func(layer modelLayer) bool { return slices.Contains(layer.reports, report) })
}

func (m model) exportLayer() (export modelLayer) {
	for _, layer := range m {
		export.reports = append(export.reports, slices.DeleteFunc(slices.Clone(layer.reports), m.isRemoved)...)
		export.edits = append(export.edits, layer.edits...)
	}
	return export
}

func (m model) importLayer(layer modelLayer, batchID int64) model {
	merged := append(slices.Clone(m), modelLayer{batchID: batchID, edits: layer.edits})
	merged[len(m)].reports = slices.DeleteFunc(slices.Clone(layer.reports), func(report modelReport) bool {
		return merged.isRemoved(report) || m.containsReport(report)
	})
	return merged
}

func (m model) setValue(time int64, register, value string) {
	m[0].edits = append(m[0].edits, modelEdit{time, register, value})
}

// removeListens returns the number of visible listens that it removes.
func (m model) removeListens(time int64, isSelected func(listen int) bool) int {
	countBefore := len(m.getState().listens)
	for listen := range modelListenCount {
		if isSelected(listen) {
			m.setValue(time, strconv.Itoa(listen), "removed")
		}
	}
	for i := range m {
		m[i].reports = slices.DeleteFunc(m[i].reports, func(report modelReport) bool { return isSelected(report.listen) })
	}
	return countBefore - len(m.getState().listens)
}

// A modelState is what the listener can observe.
type modelState struct {
	listens []int
	values  map[string]string
}

var modelRegisters = []string{"artist A", "artist B", "forget A", "paused"}

func (m model) getState() modelState {
	state, isVisible := modelState{values: map[string]string{}}, map[int]bool{}
	for _, report := range m.exportLayer().reports {
		isVisible[report.listen] = true
	}
	state.listens = slices.Sorted(maps.Keys(isVisible))
	for _, register := range modelRegisters {
		if value := m.getValue(register); value != "" {
			state.values[register] = value
		}
	}
	return state
}

func getLogState(log *Log) modelState {
	state := modelState{values: map[string]string{}}
	for entry := range log.All() {
		state.listens = append(state.listens, int(entry.At/modelIntervalMs))
	}
	for _, rule := range log.Preferences().Rules {
		if rule.Verdict != history.Forget {
			state.values["artist "+rule.Artist] = string(rule.Verdict)
		}
	}
	for _, rule := range log.ForgetRules() {
		state.values["forget "+rule.Artist] = "true"
	}
	if log.Settings().Paused {
		state.values["paused"] = "true"
	}
	return state
}

type modelDevice struct {
	log   *Log
	model model
}

type modelExport struct {
	data  []byte
	layer modelLayer
}

// A modelRun applies the same random operations to Logs and to their models.
type modelRun struct {
	t       *testing.T
	rng     *rand.Rand
	now     int64
	exports []modelExport
}

func TestRandomOperationsMatchModel(t *testing.T) {
	for seed := range uint64(60) {
		run := &modelRun{t: t, rng: rand.New(rand.NewPCG(seed, 2)), now: 1000 * hour}
		devices := make([]modelDevice, 2)
		for i := range devices {
			devices[i] = modelDevice{openWithClock(new(history.MemoryStore), &run.now), make(model, 1)}
		}
		for step := range 60 {
			device := &devices[run.rng.IntN(len(devices))]
			run.now += second
			operation := run.applyOperation(device)
			actual, expected := getLogState(device.log), device.model.getState()
			if !reflect.DeepEqual(actual, expected) || device.log.Len() != len(expected.listens) {
				t.Fatalf("seed %d, step %d, %s: actual %v, expected %v", seed, step, operation, actual, expected)
			}
		}
		forward, backward := must(Open(nil)), must(Open(nil))
		for i := range run.exports {
			restoreExport(t, forward, run.exports[i].data)
			restoreExport(t, backward, run.exports[len(run.exports)-1-i].data)
		}
		if !reflect.DeepEqual(collectPlays(forward), collectPlays(backward)) || !reflect.DeepEqual(forward.Preferences(), backward.Preferences()) {
			t.Fatalf("seed %d: merging in two orders gives %v and %v", seed, getLogState(forward), getLogState(backward))
		}
	}
}

func (r *modelRun) applyOperation(device *modelDevice) (name string) {
	operations := []string{"record", "record", "import", "import", "remove", "remove", "edit", "edit", "export", "merge", "merge", "undo", "reopen"}
	log, listen := device.log, r.rng.IntN(modelListenCount)
	switch name = operations[r.rng.IntN(len(operations))]; name {
	case "record":
		report := modelReport{listen: listen}
		requireNoError(r.t, log.Record(report.toPlay()))
		if device.model.getValue("paused") != "" {
			break
		}
		if device.model.getValue(strconv.Itoa(listen), "removed") != "" {
			device.model.setValue(r.now, strconv.Itoa(listen), "restored")
			for _, edit := range device.model.exportLayer().edits {
				if edit.register == fmt.Sprint("only ", report.toPlay().At) {
					device.model.setValue(r.now, fmt.Sprint("revoked ", edit.time), "true")
				}
			}
		}
		if !device.model.containsReport(report) {
			device.model[0].reports = append(device.model[0].reports, report)
		}
	case "import":
		source, download, plays := []string{"streams", "scrobbles"}[r.rng.IntN(2)], modelLayer{}, []history.Play{}
		for end := min(listen+1+r.rng.IntN(10), modelListenCount); listen < end; listen++ {
			report := modelReport{listen, source}
			download.reports, plays = append(download.reports, report), append(plays, report.toPlay())
		}
		device.applyImport(r, newImport(source, plays...), download)
	case "remove":
		r.removePlays(device, listen)
	case "edit":
		r.editRegister(device)
	case "export":
		r.exports = append(r.exports, modelExport{must(log.Export()), device.model.exportLayer()})
	case "merge":
		if len(r.exports) > 0 {
			export := r.exports[r.rng.IntN(len(r.exports))]
			device.applyImport(r, newExportImport(export.data), export.layer)
		}
	case "undo":
		if last := len(device.model) - 1; last > 0 {
			requireNoError(r.t, log.UndoImport(device.model[last].batchID))
			device.model = device.model[:last]
		}
	case "reopen":
		device.log = openWithClock(log.store, &r.now)
	}
	return name
}

func (d *modelDevice) applyImport(run *modelRun, input *Import, layer modelLayer) {
	input.At = run.now
	batchID, _, err := d.log.Import(input)
	requireNoError(run.t, err)
	d.model = d.model.importLayer(layer, batchID)
}

func (r *modelRun) removePlays(device *modelDevice, first int) {
	var actualCount int
	var isSelected func(listen int) bool
	plays, isRevocable := collectPlays(device.log), true
	switch {
	case r.rng.IntN(2) == 0 && len(plays) > 0:
		play := plays[r.rng.IntN(len(plays))]
		actualCount, isRevocable = must(device.log.RemovePlay(play.Play)), false
		isSelected = func(listen int) bool { return listen == int(play.At/modelIntervalMs) }
	case r.rng.IntN(4) == 0:
		actualCount = must(device.log.RemoveTrack(modelReport{listen: first}.toPlay().Track))
		isSelected = func(listen int) bool { return listen%modelTitleCount == first%modelTitleCount }
	default:
		end := first + r.rng.IntN(4)
		actualCount = must(device.log.RemoveSpan(int64(first)*modelIntervalMs, int64(end)*modelIntervalMs))
		isSelected = func(listen int) bool { return first <= listen && listen < end }
	}
	// Recording the only play of a removed track or span undoes the removal.
	if isRevocable && actualCount == 1 {
		index := slices.IndexFunc(plays, func(play history.Play) bool { return isSelected(int(play.At / modelIntervalMs)) })
		device.model.setValue(r.now, fmt.Sprint("only ", plays[index].At), "true")
	}
	if expectedCount := device.model.removeListens(r.now, isSelected); actualCount != expectedCount {
		r.t.Errorf("removed %d plays, expected %d", actualCount, expectedCount)
	}
}

// editRegister changes one register to a value that it does not have.
func (r *modelRun) editRegister(device *modelDevice) {
	register := modelRegisters[r.rng.IntN(len(modelRegisters))]
	current, value := device.model.getValue(register), "true"
	if current != "" {
		value = ""
	}
	rule := history.Rule{Subject: history.Subject{Artist: register[len(register)-1:]}, At: r.now}
	switch register {
	case "paused":
		requireNoError(r.t, device.log.EditSettings(func(settings *history.Settings) { settings.Paused = value != "" }))
	case "forget A":
		rule.Verdict = map[string]history.Verdict{"true": history.Forget, "": history.Unforget}[value]
		requireNoError(r.t, device.log.SetRule(rule))
	default:
		value = slices.DeleteFunc([]string{"", "like", "block"}, func(other string) bool { return other == current })[r.rng.IntN(2)]
		rule.Verdict = history.Verdict(value)
		requireNoError(r.t, device.log.SetRule(rule))
	}
	device.model.setValue(r.now, register, value)
}
