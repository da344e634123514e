package eval

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"

	"github.com/ebb/ebb/internal/plot"
)

// A Report contains the results of the experiments that were run. It names no user and no track.
type Report struct {
	Replay *Replay  `json:"replay,omitempty"`
	Lists  *Lists   `json:"lists,omitempty"`
	Paper  *Paper   `json:"paper,omitempty"`
	Sweep  []*Paper `json:"sweep,omitempty"`
}

// A section is one table and its charts, independent of the output format.
type section struct {
	Title, Note string
	Header      []string
	Rows        [][]string
	Charts      []NamedChart
	isDetail    bool // omitted by WriteText
}

// unitTicks divide an axis from 0 to 1.
var unitTicks = []float64{0, 0.2, 0.4, 0.6, 0.8, 1}

// A NamedChart is a chart and the base name of its file.
type NamedChart struct {
	Name string
	plot.Chart
}

func (r *Report) buildSections() (sections []section) {
	if r.Replay != nil {
		sections = r.Replay.buildSections()
	}
	if r.Lists != nil {
		sections = append(sections, r.Lists.buildSection())
	}
	if r.Paper != nil {
		sections = append(sections, r.Paper.buildSections()...)
	}
	if r.Sweep != nil {
		sections = append(sections,
			buildSweepSection(r.Sweep, PaperLengths[0]),
			buildSweepSection(r.Sweep, PaperLengths[len(PaperLengths)-1]))
	}
	return sections
}

// BuildCharts returns the charts of the HTML report.
func (r *Report) BuildCharts() (charts []NamedChart) {
	for _, section := range r.buildSections() {
		charts = append(charts, section.Charts...)
	}
	return charts
}

// WriteJSON writes every metric, unrounded.
func (r *Report) WriteJSON(writer io.Writer) error {
	encoder := json.NewEncoder(writer)
	encoder.SetIndent("", "  ")
	return encoder.Encode(struct {
		Format string `json:"format"`
		*Report
	}{"Ebb report", r})
}

// IsReport reports whether header, the first 32 bytes of a file, begins a JSON or HTML report.
func IsReport(header []byte) bool {
	return bytes.Contains(header, []byte(`"format": "Ebb report"`)) || bytes.Contains(header, []byte(`<html id="ebb"`))
}

// WriteText writes the main tables for a terminal.
func (r *Report) WriteText(writer io.Writer) error {
	columns, separator := tabwriter.NewWriter(writer, 0, 0, 2, ' ', 0), ""
	for _, section := range r.buildSections() {
		if section.isDetail {
			continue
		}
		fmt.Fprintf(columns, "%s%s\n%s\n\n%s\n", separator, section.Title, section.Note, strings.Join(section.Header, "\t"))
		for _, row := range section.Rows {
			fmt.Fprintln(columns, strings.Join(row, "\t"))
		}
		separator = "\n"
	}
	return columns.Flush()
}

//go:embed report.html
var pageTemplate string

// WriteHTML writes one self-contained page.
func (r *Report) WriteHTML(writer io.Writer) error {
	renderSVG := func(chart NamedChart) (template.HTML, error) {
		element, err := chart.RenderSVG()
		return template.HTML(element), err
	}
	return template.Must(template.New("").Funcs(template.FuncMap{"svg": renderSVG}).Parse(pageTemplate)).Execute(writer, r.buildSections())
}

func formatCount(count int) string { return humanize.Comma(int64(count)) }

func formatDecimal(value float64) string { return fmt.Sprintf("%.3f", value) }

// formatMean returns "-" if there are no plays.
func (e Estimate) formatMean() string {
	if e.Plays == 0 {
		return "-"
	}
	return formatDecimal(e.Mean)
}

func (e Estimate) String() string {
	if e.Plays == 0 {
		return "-"
	}
	return e.formatMean() + " ±" + formatDecimal(e.Margin)
}

func (e Estimate) formatSigned() string { return fmt.Sprintf("%+.3f ±%.3f", e.Mean, e.Margin) }
