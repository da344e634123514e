import { useSignal } from "@preact/signals";
import type { Track } from "ebb-recommender";
import { Download, FileMusic, FileSpreadsheet, Link } from "lucide-preact";
import { resolvePlaylistLocations } from "../library/playlist";
import type { FileLocation } from "../library/sources/source";
import { getSpotifyUrls } from "../state/links";
import { showNotice } from "../state/notices";
import { activeEngine } from "../state/session";
import { Button } from "../ui/controls";
import { saveFile } from "../ui/files";
import { formatCount, isolateBidi } from "../ui/format";
import { Dialog } from "../ui/layout";

interface SaveListProps {
  name: string;
  tracks: Track[];
}

export function SaveList(props: SaveListProps) {
  const isOpen = useSignal(false);
  return (
    <>
      <Button icon={Download} compact onClick={() => (isOpen.value = true)}>
        Save
      </Button>
      {isOpen.value && <SaveDialog {...props} onClose={() => (isOpen.value = false)} />}
    </>
  );
}

const describeRoot = ({ rootName, path }: FileLocation) =>
  rootName ? `“${isolateBidi(rootName)}”` : `that holds “${isolateBidi(path.split("/")[0] ?? "")}”`;

function SaveDialog({ name, tracks, onClose }: SaveListProps & { onClose: () => void }) {
  const links = getSpotifyUrls(tracks);
  const { tracks: locatedTracks, sampleFile, omittedCount } = resolvePlaylistLocations(tracks);
  const hasLocations = locatedTracks.some(({ url }) => url?.trim());

  async function savePlaylist(format: "m3u8" | "xspf" | "csv") {
    onClose();
    saveFile(new File([await (await activeEngine.value).playlist(locatedTracks, format)], `Ebb - ${name}.${format}`));
  }

  async function copyLinks() {
    onClose();
    await navigator.clipboard.writeText(links.join("\n"));
    const missingLinkCount = tracks.length - links.length;
    const missingLinkText = missingLinkCount > 0 ? ` ${formatCount(missingLinkCount, "track")} had no link.` : "";
    showNotice(
      `Copied ${formatCount(links.length, "link")}. Paste into a playlist in Spotify’s desktop app.${missingLinkText}`,
    );
  }

  return (
    <Dialog title="Save as a playlist" onClose={onClose}>
      <div class="menu">
        <Button icon={FileMusic} variant="plain" disabled={!hasLocations} onClick={() => savePlaylist("m3u8")}>
          {hasLocations ? "M3U8, for most players" : "M3U8 needs files or links, and this list has none"}
        </Button>
        <Button icon={FileMusic} variant="plain" onClick={() => savePlaylist("xspf")}>
          XSPF, for VLC and others
        </Button>
        <Button icon={FileSpreadsheet} variant="plain" onClick={() => savePlaylist("csv")}>
          CSV, for spreadsheets and transfer tools
        </Button>
        <Button icon={Link} variant="plain" disabled={links.length === 0} onClick={copyLinks}>
          {links.length > 0 ? "Copy as Spotify links" : "No Spotify links to copy"}
        </Button>
      </div>
      {sampleFile && (
        <p class="muted">
          Put the playlist in the folder {describeRoot(sampleFile)}: its paths start there.
          {omittedCount > 0 && ` It names ${formatCount(omittedCount, "track")} from elsewhere without a path.`}
        </p>
      )}
    </Dialog>
  );
}
