import type { ComponentChildren, JSX } from "preact";

interface Props {
  readonly open: (() => void) | undefined;
  readonly title: string;
  readonly children: ComponentChildren;
}

/** Plain text where there is no editor to open anything in. */
export function Link({ open, title, children }: Props): JSX.Element {
  return open ? (
    <button class="link" title={title} onClick={open}>
      {children}
    </button>
  ) : (
    <>{children}</>
  );
}
