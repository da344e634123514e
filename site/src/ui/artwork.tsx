/** Returns the SVG path data of a wave that oscillates around `baselineY`, from x = 0 to `width`. */
export function buildWavePath(width: number, baselineY: number, amplitude: number, wavelength: number, phase: number) {
  const points = Array.from({ length: 61 }, (_, i) => {
    const x = (i * width) / 60;
    const displacement =
      Math.sin((x / wavelength) * 2 * Math.PI + phase) + 0.3 * Math.sin((x / wavelength) * 3.7 * Math.PI + 2 * phase);
    return `${x.toFixed(1)} ${(baselineY + amplitude * displacement).toFixed(1)}`;
  });
  return `M${points.join("L")}`;
}

export function Logo() {
  return (
    <svg class="logo" viewBox="11 12 42 40" aria-hidden="true">
      <path d="M15 22c6-5 11-5 17 0s11 5 17 0" />
      <path d="M15 33c6-3.5 11-3.5 17 0s11 3.5 17 0" opacity=".65" />
      <path d="M15 44c6-1.5 11-1.5 17 0s11 1.5 17 0" opacity=".35" />
    </svg>
  );
}

/** Decorative waves whose opacity and amplitude decay with `age`, as the weights of past plays do. */
export function WaveBackground() {
  const lines = Array.from({ length: 11 }, (_, age) => ({
    path: buildWavePath(1200, 215 - 27 * age ** 0.85, 26 / (1 + age * 0.16), 820, 2.2 + age * 0.24),
    opacity: 1 / (1 + age * 0.55),
  }));
  return (
    <svg class="wave-background" viewBox="0 0 1200 300" preserveAspectRatio="none" aria-hidden="true">
      {lines.map(({ path, opacity }) => (
        <g key={path} opacity={opacity}>
          <path class="wave-fill" d={`${path}V300H0Z`} />
          <path d={path} />
        </g>
      ))}
    </svg>
  );
}
