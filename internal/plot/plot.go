// Package plot draws the charts of reports and docs in one style. Fill in a
// [Chart] and call [Chart.RenderSVG].
package plot

import (
	"bytes"
	"image/color"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// A Chart is a line chart with a legend on its right.
type Chart struct {
	Title  string
	X, Y   Axis
	Series []Series
}

// An Axis spans the data's range, extended to Min and Max if they differ.
type Axis struct {
	Label    string
	Min, Max float64
	Log      bool      // all values must then be above 0
	Ticks    []float64 // chosen automatically if nil
}

// A Series is one line. Its values must be finite.
type Series struct {
	Name        string // "" omits the series from the legend
	X, Y        []float64
	IsReference bool // a reference line: grey, dashed and without markers
}

const (
	width, height  = 520, 260
	maxMarkerCount = 25 // a longer series has no markers
)

// The Okabe-Ito palette is safe for color-blind readers. Series also differ by marker.
var (
	colors = []color.RGBA{
		{0x00, 0x72, 0xb2, 0xff}, {0xd5, 0x5e, 0x00, 0xff}, {0x00, 0x9e, 0x73, 0xff}, {0xcc, 0x79, 0xa7, 0xff},
		{0xe6, 0x9f, 0x00, 0xff}, {0x56, 0xb4, 0xe9, 0xff}, {0x22, 0x22, 0x22, 0xff},
	}
	markers = []draw.GlyphDrawer{draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, draw.CrossGlyph{}}
)

// RenderSVG returns an svg element, for use as a file or inline in HTML.
func (c Chart) RenderSVG() ([]byte, error) {
	figure := plot.New()
	figure.Title.Text, figure.Title.Padding = c.Title, 8
	figure.Legend.Top, figure.Legend.Left, figure.Legend.Padding = true, true, 3
	setFont(12, &figure.Title.TextStyle)
	setFont(10, &figure.X.Label.TextStyle, &figure.Y.Label.TextStyle, &figure.X.Tick.Label, &figure.Y.Tick.Label, &figure.Legend.TextStyle)
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{0xe8}, color.Gray{0xe8}
	figure.Add(grid)
	for i, series := range c.Series {
		if err := series.addToPlot(figure, i); err != nil {
			return nil, err
		}
	}
	c.X.configureAxis(&figure.X)
	c.Y.configureAxis(&figure.Y)

	// The library would draw the legend over the lines, so it gets a separate region.
	const margin = 10
	svgCanvas := vgsvg.New(width, height)
	canvas := draw.New(svgCanvas)
	canvas.SetColor(color.White)
	canvas.Fill(canvas.Path())
	legend := figure.Legend
	legendWidth := legend.Rectangle(canvas).Size().X + margin
	figure.Legend = plot.NewLegend()
	figure.Draw(draw.Crop(canvas, margin, -legendWidth-margin, margin, -margin))
	legend.Draw(draw.Crop(canvas, width-legendWidth, 0, 0, -3*margin))

	var buffer bytes.Buffer
	if _, err := svgCanvas.WriteTo(&buffer); err != nil {
		return nil, err
	}
	element := buffer.Bytes()[bytes.Index(buffer.Bytes(), []byte("<svg")):]
	// Arial has the same glyph widths, and is installed far more widely.
	return bytes.ReplaceAll(element, []byte("Liberation Sans"), []byte("Arial,Liberation Sans,sans-serif")), nil
}

func setFont(size vg.Length, styles ...*draw.TextStyle) {
	for _, style := range styles {
		style.Font.Variant, style.Font.Size = "Sans", size
	}
}

// addToPlot draws s on figure. index selects its color and marker.
func (s Series) addToPlot(figure *plot.Plot, index int) error {
	points := make(plotter.XYs, len(s.Y))
	for i := range points {
		points[i] = plotter.XY{X: s.X[i], Y: s.Y[i]}
	}
	line, scatter, err := plotter.NewLinePoints(points)
	if err != nil {
		return err
	}
	line.Color, line.Width = colors[index%len(colors)], 1.5
	scatter.Color, scatter.Shape, scatter.Radius = line.Color, markers[index%len(markers)], 2.5
	if s.IsReference {
		line.Color, line.Width, line.Dashes = color.Gray{0x88}, 1, []vg.Length{4, 3}
	}
	figure.Add(line)
	thumbnails := []plot.Thumbnailer{line}
	if !s.IsReference && len(points) <= maxMarkerCount {
		figure.Add(scatter)
		thumbnails = append(thumbnails, scatter)
	}
	if s.Name != "" {
		figure.Legend.Add(s.Name, thumbnails...)
	}
	return nil
}

func (a Axis) configureAxis(axis *plot.Axis) {
	axis.Label.Text = a.Label
	if a.Min != a.Max {
		axis.Min, axis.Max = min(axis.Min, a.Min), max(axis.Max, a.Max)
	}
	if a.Log {
		axis.Scale, axis.Tick.Marker = plot.LogScale{}, plot.LogTicks{Prec: -1}
		if axis.Min == axis.Max {
			axis.Min, axis.Max = axis.Min/2, axis.Max*2
		}
	}
	if a.Ticks != nil {
		var ticks plot.ConstantTicks
		for _, value := range a.Ticks {
			ticks = append(ticks, plot.Tick{Value: value, Label: strconv.FormatFloat(value, 'f', -1, 64)})
		}
		axis.Tick.Marker = ticks
	}
}
