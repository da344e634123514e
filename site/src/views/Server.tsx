import { RefreshCw, Server, Unplug } from "lucide-preact";
import { useState } from "preact/hooks";
import {
  closeConnectionForm,
  connectedServer,
  connectionForm,
  connectServer,
  disconnectServer,
  loadServerLibrary,
  setScrobbling,
} from "../library/server/connection";
import { showNotice } from "../state/notices";
import { Button, Switch } from "../ui/controls";
import { Card, Dialog, ErrorBanner } from "../ui/layout";

export function openServerDialog() {
  connectionForm.value = {};
}

export function ConnectButton({ compact = false }) {
  if (connectedServer.value) return null;
  return (
    <Button icon={Server} compact={compact} onClick={openServerDialog}>
      Connect a server
    </Button>
  );
}

export function ServerDialog() {
  if (!connectionForm.value) return null;
  return (
    <Dialog title="Connect a music server" onClose={closeConnectionForm} ignoreBackdropClick>
      {connectionForm.value.isConnecting ? <progress aria-label="Connecting" /> : <ConnectionForm />}
    </Dialog>
  );
}

function ConnectionForm() {
  const { url, user, error } = connectionForm.value ?? {};
  const [isSubmitting, setIsSubmitting] = useState(false);

  async function submitForm(event: SubmitEvent) {
    event.preventDefault();
    const fields = new FormData(event.currentTarget as HTMLFormElement);
    const getField = (name: string) => String(fields.get(name));
    setIsSubmitting(true);
    try {
      await connectServer(getField("url"), getField("user").trim(), getField("password"));
    } catch (newError) {
      connectionForm.value &&= { ...connectionForm.value, error: newError };
      setIsSubmitting(false);
    }
  }

  const textProps = { required: true, spellcheck: false, autocapitalize: "off" } as const;
  return (
    <form class="server-form" onSubmit={submitForm}>
      <p class="muted">
        Navidrome, or another Subsonic server. It sees the tracks and covers that you load. Your history stays here.
        {location.protocol === "https:" && " Most browsers need its address to start with https."}
      </p>
      {error !== undefined && <ErrorBanner error={error} />}
      <label class="field">
        <span>Address</span>
        <input name="url" inputMode="url" placeholder="https://music.example.org" defaultValue={url} {...textProps} />
      </label>
      <label class="field">
        <span>Name</span>
        <input name="user" autocomplete="username" defaultValue={user} {...textProps} />
      </label>
      <label class="field">
        <span>Password</span>
        <input name="password" type="password" autocomplete="current-password" required />
      </label>
      <div class="actions end">
        <button type="submit" class="button primary" disabled={isSubmitting}>
          Connect
        </button>
      </div>
    </form>
  );
}

async function disconnectAndNotify() {
  await disconnectServer();
  showNotice("Disconnected. Your sign-in is gone from this browser, and your history stays.");
}

export function ServerCard() {
  const server = connectedServer.value;
  return (
    <Card title="Music server">
      {server ? (
        <>
          <p class="muted server-address">
            Connected to {server.url} as <bdi>{server.user}</bdi>.
          </p>
          <Switch checked={!!server.isScrobbling} onChange={setScrobbling}>
            Add my plays to the server’s counts (scrobble)
          </Switch>
          <div class="actions">
            <Button icon={RefreshCw} onClick={loadServerLibrary}>
              Refresh
            </Button>
            <Button icon={Unplug} onClick={disconnectAndNotify}>
              Disconnect
            </Button>
          </div>
        </>
      ) : (
        <div class="setting">
          <p class="muted">Play from Navidrome or another Subsonic server.</p>
          <ConnectButton />
        </div>
      )}
    </Card>
  );
}
