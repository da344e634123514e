package plot

import (
	"encoding/xml"
	"math"
	"slices"
	"testing"
)

func TestSVGEscapesText(t *testing.T) {
	const name = `<script>"&`
	svg, err := Chart{Title: "Hits", X: Axis{Log: true}, Series: []Series{{Name: name, X: []float64{1}, Y: []float64{2}}}}.RenderSVG()
	if err != nil {
		t.Fatal(err)
	}
	var parsed struct {
		Texts []string `xml:"g>text"`
	}
	if err := xml.Unmarshal(svg, &parsed); err != nil || !slices.Contains(parsed.Texts, name) {
		t.Errorf("text elements = %q, error %v; expected them to contain %q", parsed.Texts, err, name)
	}
}

func TestSVGRejectsNaN(t *testing.T) {
	if _, err := (Chart{Series: []Series{{X: []float64{1}, Y: []float64{math.NaN()}}}}).RenderSVG(); err == nil {
		t.Error("SVG succeeded with a NaN value, expected an error")
	}
}
