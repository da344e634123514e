-- The DuckDB baseline of scripts/bench-build.sh. It counts one kind of row, where ebb build
-- counts three, and has no skip detection, damping or matching of track variants.
SET threads = 2;

CREATE TEMP TABLE log AS
SELECT "user", time, title FROM read_csv(getenv('EBB_LOG'), header = true);

CREATE TEMP TABLE plays AS
WITH
  listeners AS (SELECT "user", row_number() OVER ()::INTEGER AS listener FROM log GROUP BY "user"),
  items AS (SELECT title, row_number() OVER ()::INTEGER AS item FROM log GROUP BY title),
  ordered_plays AS (
    SELECT listener, item,
      row_number() OVER play_order::INTEGER AS play_index,
      (listener <> lag(listener) OVER play_order OR time - lag(time) OVER play_order > 3600) IS NOT FALSE AS starts_session
    FROM log JOIN listeners USING ("user") JOIN items USING (title)
    WINDOW play_order AS (ORDER BY listener, time)
  )
SELECT listener, item, play_index, count_if(starts_session) OVER (ORDER BY play_index)::INTEGER AS session FROM ordered_plays;

WITH pairs AS (
  SELECT source.item AS source, target.item AS target, sum(1 / distance) AS weight
  FROM plays AS source, generate_series(1, 10) AS distances (distance), plays AS target
  WHERE target.play_index = source.play_index + distance AND target.session = source.session
  GROUP BY source.item, target.item
  HAVING count(DISTINCT source.listener) >= 5
)
SELECT count(*) AS pairs
FROM (FROM pairs QUALIFY row_number() OVER (PARTITION BY source ORDER BY weight DESC) <= 64);
