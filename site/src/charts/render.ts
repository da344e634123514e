import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  type ChartConfiguration,
  Filler,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
} from "chart.js";

Chart.register(
  BarController,
  BarElement,
  CategoryScale,
  Filler,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
);

export interface Series {
  name: string;
  points: { x: number; y: number }[];
}

type TickFormatter = (value: number) => string;

export type ChartSpec =
  /** A line of values in [0, 1], with a dashed `baseline` for comparison. */
  | { kind: "curve"; curve: Series; baseline: Series; xTitle: string }
  /** One area strip per series, with values in [0, 1]. `colorIndex` selects the CSS variable `--series-N`. */
  | { kind: "strips"; strips: (Series & { colorIndex: number })[]; formatX: TickFormatter }
  /** Vertical bars of `counts`. */
  | { kind: "columns"; names: string[]; counts: number[] }
  /** Horizontal bars with values in [0, 1]. The first is highlighted. */
  | { kind: "bars"; bars: { name: string; value: number }[] };

type SpecOfKind<Kind> = Extract<ChartSpec, { kind: Kind }>;
type ColorLookup = (name: string) => string;

const formatPercent = new Intl.NumberFormat("en", { style: "percent" }).format;
const smoothLineElements = {
  point: { radius: 0 },
  line: { cubicInterpolationMode: "monotone", borderWidth: 2 },
} as const;

/** Renders `spec` in the page's CSS colors, replacing any chart on `canvas`. */
export function renderChart(canvas: HTMLCanvasElement, spec: ChartSpec) {
  const style = getComputedStyle(canvas);
  const getColor: ColorLookup = (name) => style.getPropertyValue(`--${name}`);
  Object.assign(Chart.defaults, { color: getColor("muted"), maintainAspectRatio: false, animation: false });
  Chart.defaults.font.family = style.fontFamily;
  destroyChart(canvas);
  if (spec.kind === "curve") new Chart(canvas, buildCurveConfig(spec, getColor));
  else if (spec.kind === "strips") new Chart(canvas, buildStripsConfig(spec, getColor));
  else if (spec.kind === "columns") new Chart(canvas, buildColumnsConfig(spec, getColor));
  else new Chart(canvas, buildBarsConfig(spec, getColor));
}

export const destroyChart = (canvas: HTMLCanvasElement) => Chart.getChart(canvas)?.destroy();

function buildPercentAxis(getColor: ColorLookup) {
  return {
    min: 0,
    max: 1,
    grid: { color: getColor("border-subtle"), drawTicks: false },
    border: { display: false },
    ticks: {
      callback: (value: string | number) => formatPercent(Number(value)),
      stepSize: 0.25,
      padding: 8,
      maxRotation: 0,
      autoSkipPadding: 12,
    },
  };
}

function buildCurveConfig(
  { curve, baseline, xTitle }: SpecOfKind<"curve">,
  getColor: ColorLookup,
): ChartConfiguration<"line"> {
  return {
    type: "line",
    data: {
      datasets: [
        {
          label: curve.name,
          data: curve.points,
          borderColor: getColor("series-0"),
          backgroundColor: `${getColor("series-0")}26`,
          fill: true,
        },
        {
          label: baseline.name,
          data: baseline.points,
          borderColor: getColor("muted"),
          borderDash: [4, 5],
          borderWidth: 1.5,
        },
      ],
    },
    options: {
      elements: smoothLineElements,
      interaction: { mode: "index", intersect: false },
      plugins: {
        tooltip: {
          displayColors: false,
          callbacks: {
            title: ([item]) => `${xTitle}: ${item?.parsed.x}`,
            label: ({ dataset, parsed }) => `${dataset.label}: ${formatPercent(parsed.y ?? 0)}`,
          },
        },
      },
      scales: {
        x: {
          type: "linear",
          bounds: "data",
          grid: { display: false },
          title: { display: true, text: xTitle },
          ticks: { stepSize: 1, maxRotation: 0, autoSkipPadding: 12 },
        },
        y: buildPercentAxis(getColor),
      },
    },
  };
}

const stripHeightRatio = 0.78;
const pixelsPerDateLabel = 170;

/** Truncates `name` to about a third of `chartWidth`. */
function truncateLabel(name: string, chartWidth: number) {
  const characters = [...name];
  const maxLength = Math.min(26, Math.floor(chartWidth / 22));
  return characters.length > maxLength ? `${characters.slice(0, maxLength - 1).join("")}…` : name;
}

function buildStripsConfig(
  { strips, formatX }: SpecOfKind<"strips">,
  getColor: ColorLookup,
): ChartConfiguration<"line"> {
  const datasets = strips.map((strip, rowIndex) => ({
    data: strip.points.map((point) => ({ x: point.x, y: point.y * stripHeightRatio - rowIndex - 1 })),
    borderColor: getColor(`series-${strip.colorIndex}`),
    backgroundColor: `${getColor(`series-${strip.colorIndex}`)}40`,
    borderWidth: 1.5,
    fill: { value: -rowIndex - 1 },
  }));
  return {
    type: "line",
    data: { datasets },
    options: {
      elements: smoothLineElements,
      events: [],
      scales: {
        x: {
          type: "linear",
          bounds: "data",
          grid: { display: false },
          border: { display: false },
          afterBuildTicks(axis) {
            const intervalCount = Math.max(1, Math.floor(axis.chart.width / pixelsPerDateLabel) - 1);
            const values = Array.from({ length: intervalCount + 1 }, (_, i) =>
              Math.round(axis.min + ((axis.max - axis.min) * i) / intervalCount),
            );
            axis.ticks = [...new Set(values)].map((value) => ({ value }));
          },
          ticks: {
            callback: (value) => formatX(Number(value)),
            align: "inner",
            maxRotation: 0,
            autoSkip: false,
          },
        },
        y: {
          min: -strips.length,
          max: 0,
          grid: { display: false },
          border: { display: false },
          ticks: {
            callback(value) {
              return truncateLabel(strips[-Number(value) - 1]?.name ?? "", this.chart.width);
            },
            stepSize: 1,
            autoSkip: false,
            crossAlign: "far",
            labelOffset: -9,
            font: { size: 13 },
            color: getColor("text-color"),
          },
        },
      },
    },
  };
}

function buildBarsConfig({ bars }: SpecOfKind<"bars">, getColor: ColorLookup): ChartConfiguration<"bar"> {
  const backgroundColor = bars.map((_, i) => getColor(i === 0 ? "series-0" : "border-strong"));
  return {
    type: "bar",
    data: {
      labels: bars.map((bar) => bar.name),
      datasets: [{ data: bars.map((bar) => bar.value), backgroundColor, borderRadius: 6, maxBarThickness: 30 }],
    },
    options: {
      indexAxis: "y",
      events: [],
      scales: { x: buildPercentAxis(getColor), y: { grid: { display: false }, border: { display: false } } },
    },
  };
}

function buildColumnsConfig(
  { names, counts }: SpecOfKind<"columns">,
  getColor: ColorLookup,
): ChartConfiguration<"bar"> {
  const dataset = { label: "Listens", data: counts, backgroundColor: getColor("series-0"), borderRadius: 3 };
  return {
    type: "bar",
    data: { labels: names, datasets: [{ ...dataset, maxBarThickness: 48, categoryPercentage: 0.9 }] },
    options: {
      interaction: { mode: "index", intersect: false },
      plugins: { tooltip: { displayColors: false } },
      scales: {
        x: { grid: { display: false }, ticks: { maxRotation: 0, autoSkipPadding: names.length > 7 ? 24 : 2 } },
        y: {
          grid: { color: getColor("border-subtle"), drawTicks: false },
          border: { display: false },
          ticks: { precision: 0, maxTicksLimit: 5, padding: 8 },
        },
      },
    },
  };
}
