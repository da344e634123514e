import { useSignal } from "@preact/signals";
import type { Play } from "ebb-recommender";
import { CalendarX, X } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { removePlays } from "../state/removals";
import { writeCount } from "../state/session";
import { Button, IconButton, SearchBox } from "../ui/controls";
import { formatDateTime, formatDuration, formatNumber } from "../ui/format";
import { Card, Dialog, EmptyState, QueryView } from "../ui/layout";
import { useEngineQuery } from "../ui/query";
import { RowList } from "../ui/RowList";
import { MoreButton, TrackName } from "../ui/TrackRow";

const pageSize = 20;
const minListenMs = 30_000;
const endToleranceMs = 1000;

export function History() {
  const search = useSignal("");
  const offset = useSignal(0);
  // Request one extra play to detect whether there is a next page.
  const options = { search: search.value, offset: offset.value, limit: pageSize + 1, newestFirst: true };
  const plays = useEngineQuery((ebb) => ebb.history(options), [search.value, offset.value, writeCount.value]);
  const resultCount = plays.value?.length ?? 0;

  // Removing plays can leave `offset` past the last page.
  useEffect(() => {
    if (plays.value?.length === 0) offset.value = Math.max(0, offset.value - pageSize);
  }, [plays.value, offset]);

  function setSearch(text: string) {
    search.value = text;
    offset.value = 0;
  }

  return (
    <Card title="History" headerActions={<RemoveRangeButton />}>
      <SearchBox label="Search your history" value={search.value} onChange={setSearch} />
      <QueryView result={plays} skeletonRowCount={8}>
        {(page) =>
          page.length > 0 ? (
            <RowList class="items history" label="Plays">
              {page.slice(0, pageSize).map(PlayRow)}
            </RowList>
          ) : (
            <EmptyState title={search.value ? "No play matches" : "No plays yet"} />
          )
        }
      </QueryView>
      {(offset.value > 0 || resultCount > pageSize) && (
        <div class="pager">
          <Button disabled={offset.value === 0} onClick={() => (offset.value -= pageSize)}>
            Newer
          </Button>
          <span class="muted">
            {formatNumber(offset.value + 1)}–{formatNumber(offset.value + Math.min(resultCount, pageSize))}
          </span>
          <Button disabled={resultCount <= pageSize} onClick={() => (offset.value += pageSize)}>
            Older
          </Button>
        </div>
      )}
    </Card>
  );
}

/** The definition of a skip, as the package documents it for `Play`. */
function isSkip({ skipped, playing, playedMs = Infinity, durationMs = Infinity }: Play) {
  return skipped || (!playing && playedMs < Math.min(minListenMs, Math.max(1, durationMs - endToleranceMs)));
}

function PlayRow(play: Play) {
  return (
    <li key={`${play.at} ${play.title}`}>
      <TrackName track={play} badge={isSkip(play) ? "Skipped" : undefined} />
      <span class="play-details">
        <span>{formatDateTime(play.at)}</span>
        <span>
          {[play.chosen && "Ebb’s pick", play.playedMs !== undefined && `${formatDuration(play.playedMs / 1000)} heard`]
            .filter(Boolean)
            .join(" · ")}
        </span>
      </span>
      <span class="row-actions">
        <IconButton icon={X} label={`Remove this play of ${play.title}`} onClick={() => removePlays({ play })} />
        <MoreButton track={play} />
      </span>
    </li>
  );
}

function RemoveRangeButton() {
  const isOpen = useSignal(false);

  async function handleSubmit(event: SubmitEvent) {
    event.preventDefault();
    const form = new FormData(event.target as HTMLFormElement);
    const [from = 0, to = 0] = ["from", "to"]
      .map((name) => new Date(String(form.get(name))).getTime())
      .sort((a, b) => a - b);
    isOpen.value = false;
    // The inputs have minute precision and `to` is exclusive, so add a minute to include the last one.
    await removePlays({ from, to: to + 60_000 });
  }

  return (
    <>
      <Button icon={CalendarX} onClick={() => (isOpen.value = true)}>
        Remove a span
      </Button>
      {isOpen.value && (
        <Dialog title="Remove a span of time" onClose={() => (isOpen.value = false)}>
          <form class="stack" onSubmit={handleSubmit}>
            <p>Its plays, and all that Ebb learned from them, will be gone.</p>
            <label class="field">
              <span>From</span>
              <input type="datetime-local" name="from" required />
            </label>
            <label class="field">
              <span>To</span>
              <input type="datetime-local" name="to" required />
            </label>
            <div class="actions end">
              <button type="submit" class="button danger">
                Remove these plays
              </button>
            </div>
          </form>
        </Dialog>
      )}
    </>
  );
}
