// The only file that knows @vscode/webview-ui-toolkit, which is no longer maintained.
import { provideVSCodeDesignSystem, vsCodeButton, vsCodeDropdown, vsCodeOption } from "@vscode/webview-ui-toolkit";
import { h, type JSX } from "preact";

provideVSCodeDesignSystem().register(vsCodeButton(), vsCodeDropdown(), vsCodeOption());

interface ButtonProps {
  readonly label: string;
  readonly title: string;
  readonly isPrimary?: boolean;
  readonly disabled?: boolean;
  readonly onPress: () => void;
}

export function Button({ label, title, isPrimary, disabled = false, onPress }: ButtonProps): JSX.Element {
  // A disabled one still passes on a click at its edge.
  const onClick = disabled ? undefined : onPress;
  return h("vscode-button", { appearance: isPrimary ? "primary" : "secondary", title, disabled, onClick }, label);
}

interface ChoiceProps {
  readonly label: string;
  readonly options: readonly string[];
  readonly chosen: number;
  readonly onChoose: (at: number) => void;
}

export function Choice({ label, options, chosen, onChoose }: ChoiceProps): JSX.Element {
  const onChange = (event: Event): void => onChoose((event.currentTarget as HTMLSelectElement).selectedIndex);
  // It reads its options once, so new ones make a new element.
  return h(
    "vscode-dropdown",
    { key: options.join("\n"), "aria-label": label, value: String(chosen), onChange },
    options.map((option, at) => h("vscode-option", { value: String(at), selected: at === chosen }, option)),
  );
}
