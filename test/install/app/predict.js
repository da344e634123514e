/** Opens with a table, records, fits and predicts. Resolves to the most probable next title. */
export async function predictNextTitle(open, options) {
  const ebb = await open(options);
  await ebb.record({ title: "Tides", at: 1_800_000_000_000 });
  await ebb.fit();
  const [next] = await ebb.predict({ count: 1, at: 1_800_000_200_000, unheard: true });
  await ebb.close();
  return next.title;
}
