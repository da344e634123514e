import type { LucideIcon } from "lucide-preact";
import { Search } from "lucide-preact";
import type { ComponentChildren } from "preact";

interface ButtonProps {
  icon?: LucideIcon;
  variant?: "primary" | "danger" | "plain";
  disabled?: boolean;
  onClick: () => unknown;
}

export function Button({
  icon: Icon,
  variant,
  label,
  compact,
  children,
  ...buttonProps
}: ButtonProps & {
  label?: string;
  /** On a narrow screen, shows only the icon. */
  compact?: boolean;
  children: ComponentChildren;
}) {
  return (
    <button
      type="button"
      class={`button ${variant ?? ""} ${compact ? "compact" : ""}`}
      aria-label={label}
      {...buttonProps}
    >
      {Icon && <Icon />}
      <span>{children}</span>
    </button>
  );
}

export function IconButton({
  icon: Icon,
  variant,
  pressed,
  label,
  ...buttonProps
}: ButtonProps & { icon: LucideIcon; label: string; pressed?: boolean }) {
  return (
    <button
      type="button"
      class={`icon-button ${variant ?? ""}`}
      aria-label={label}
      title={label}
      aria-pressed={pressed}
      {...buttonProps}
    >
      <Icon />
    </button>
  );
}

export function Switch({
  checked,
  onChange,
  children,
}: {
  checked: boolean;
  onChange: (checked: boolean) => unknown;
  children: ComponentChildren;
}) {
  return (
    <label class="switch">
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.currentTarget.checked)} />
      <span>{children}</span>
    </label>
  );
}

interface ChoiceProps<T extends string> {
  label: string;
  options: Record<T, string>;
  value: T;
  onChange: (value: T) => unknown;
}

export function Tabs<T extends string>({ label, options, value, onChange }: ChoiceProps<T>) {
  return (
    <fieldset class="tabs" aria-label={label}>
      {(Object.keys(options) as T[]).map((option) => (
        <button key={option} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
          {options[option]}
        </button>
      ))}
    </fieldset>
  );
}

export function Select<T extends string>({ label, options, value, onChange }: ChoiceProps<T>) {
  return (
    <label class="field">
      <span>{label}</span>
      <select value={value} onChange={(event) => onChange(event.currentTarget.value as T)}>
        {(Object.keys(options) as T[]).map((option) => (
          <option key={option} value={option}>
            {options[option]}
          </option>
        ))}
      </select>
    </label>
  );
}

export function SearchBox({
  label,
  value,
  onChange,
}: {
  label: string;
  value: string;
  onChange: (text: string) => void;
}) {
  return (
    <div class="search-box">
      <Search />
      {/* Autocomplete would store the query, and spellcheck may send it to a server. */}
      <input
        type="search"
        dir="auto"
        aria-label={label}
        placeholder={label}
        autocomplete="off"
        spellcheck={false}
        value={value}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    </div>
  );
}
