import { signal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import type { ChartSpec } from "./render";

const chartModule = signal<typeof import("./render")>();
const darkSchemeQuery = matchMedia("(prefers-color-scheme: dark)");

/**
 * Loads Chart.js. Views call it on mount even with nothing to plot, so the request reveals nothing about the
 * history.
 */
export function useChartModule() {
  useEffect(() => {
    import("./render").then((module) => {
      chartModule.value = module;
    });
  }, []);
}

export function Plot({ spec, label }: { spec: ChartSpec; label: string }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const charts = chartModule.value;

  useEffect(() => {
    const redraw = () => canvas.current && charts?.renderChart(canvas.current, spec);
    redraw();
    darkSchemeQuery.addEventListener("change", redraw);
    return () => darkSchemeQuery.removeEventListener("change", redraw);
  }, [spec, charts]);

  useEffect(() => {
    const canvasElement = canvas.current;
    return () => {
      if (canvasElement) charts?.destroyChart(canvasElement);
    };
  }, [charts]);

  return (
    <figure>
      <div class={`plot ${spec.kind}`} style={spec.kind === "strips" ? { "--row-count": spec.strips.length } : {}}>
        <canvas ref={canvas} role="img" aria-label={label} />
      </div>
      {spec.kind === "curve" && (
        <figcaption class="legend">
          <span>{spec.curve.name}</span>
          <span class="baseline">{spec.baseline.name}</span>
        </figcaption>
      )}
    </figure>
  );
}
