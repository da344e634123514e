import { signal } from "@preact/signals";
import type { ConceptName, Subject, Track, Verdict } from "ebb-recommender";
import {
  Ban,
  Check,
  Disc3,
  Eraser,
  Heart,
  ListPlus,
  ListStart,
  type LucideIcon,
  Pin,
  RadioTower,
  UserRound,
  VolumeX,
} from "lucide-preact";
import { findArtist, getAlbum } from "../library/groups";
import { getEntryTrack, getLibraryEntry } from "../library/library";
import { openGroup } from "../state/browse";
import { addToQueue, isPlayable, markPlayed, startRadio } from "../state/listening";
import { forgetConcept, removePlays } from "../state/removals";
import { getSubjectName, toggleRule } from "../state/rules";
import { sessionEvents } from "../state/session";
import { Button } from "./controls";
import { isolateBidi } from "./format";
import { Dialog } from "./layout";
import { useVerdict } from "./query";

type MenuAction = [icon: LucideIcon, label: string, run: () => unknown];

const menuSubject = signal<Subject>();

export const subjectMenu = {
  open(subject: Subject | undefined) {
    menuSubject.value = subject;
  },
  close: () => subjectMenu.open(undefined),
};

sessionEvents.addEventListener("erase", subjectMenu.close);

/** `current` is the verdict that `subject` has now. */
const createRuleActionBuilder =
  (subject: Subject, current: Verdict | undefined) =>
  (verdict: Verdict, icon: LucideIcon, setLabel: string, clearLabel: string): MenuAction => [
    icon,
    current === verdict ? clearLabel : setLabel,
    () => toggleRule(subject, verdict),
  ];

function buildLibraryActions(track: Track, artist: string | undefined): MenuAction[] {
  const entry = isPlayable(track) && getLibraryEntry(track);
  if (!entry) return [[Check, "Mark as played", () => markPlayed(track)]];
  const album = getAlbum(entry);
  const artistGroup = artist && findArtist(artist);
  const actions: MenuAction[] = [
    [ListStart, "Play next", () => addToQueue([getEntryTrack(entry)], { playNext: true })],
    [ListPlus, "Add to the queue", () => addToQueue([getEntryTrack(entry)])],
  ];
  if (album) actions.push([Disc3, "Go to the album", () => openGroup(album)]);
  if (artistGroup) actions.push([UserRound, "Go to the artist", () => openGroup(artistGroup)]);
  return actions;
}

function TrackMenu({ track }: { track: Track }) {
  const artist = track.artists?.[0] ?? track.artist;
  const artistName = isolateBidi(artist ?? "");
  const buildTrackAction = createRuleActionBuilder({ track }, useVerdict({ track }).verdict);
  const artistVerdict = useVerdict(artist ? { artist } : undefined).verdict;
  const buildArtistAction = artist ? createRuleActionBuilder({ artist }, artistVerdict) : undefined;
  const actions: (MenuAction | "" | undefined)[] = [
    ...buildLibraryActions(track, artist),
    [RadioTower, "Radio from this track", () => startRadio({ track })],
    artist && [RadioTower, `Radio from ${artistName}`, () => startRadio({ artist })],
    buildTrackAction("like", Heart, "Like", "Remove the like"),
    buildTrackAction("block", Ban, "Block this track", "Unblock this track"),
    buildArtistAction?.("block", Ban, `Block ${artistName}`, `Unblock ${artistName}`),
    [Eraser, "Remove all its plays", () => removePlays({ track })],
  ];
  return <Menu actions={actions.filter((action) => !!action)} />;
}

function ConceptMenu({ concept }: { concept: ConceptName }) {
  const { verdict } = useVerdict(concept);
  const buildAction = createRuleActionBuilder(concept, verdict);
  const actions: MenuAction[] = [
    [RadioTower, "Start a radio", () => startRadio(concept)],
    buildAction("pin", Pin, verdict === "block" ? "Unblock and pin" : "Pin: keep it in my taste", "Unpin"),
    buildAction("mute", VolumeX, verdict === "block" ? "Unblock and mute" : "Mute: don’t let it steer", "Unmute"),
    buildAction("block", Ban, "Block: never suggest it", "Unblock"),
    [Eraser, "Forget it, until I play it again", () => forgetConcept(concept)],
  ];
  return <Menu actions={actions} />;
}

function Menu({ actions }: { actions: MenuAction[] }) {
  return (
    <div class="menu">
      {actions.map(([icon, label, run]) => (
        <Button
          icon={icon}
          variant="plain"
          onClick={() => {
            subjectMenu.close();
            return run();
          }}
        >
          {label}
        </Button>
      ))}
    </div>
  );
}

/** The action menu of a track, an artist or a tag. */
export function SubjectMenu() {
  const subject = menuSubject.value;
  if (!subject) return null;
  return (
    <Dialog title={getSubjectName(subject)} onClose={subjectMenu.close}>
      {"track" in subject ? <TrackMenu track={subject.track} /> : <ConceptMenu concept={subject} />}
    </Dialog>
  );
}
