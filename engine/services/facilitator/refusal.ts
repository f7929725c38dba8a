/** Ends a request with this status, and its message as the body's `error`. */
export class HttpRefusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly more: { readonly headers?: Readonly<Record<string, string>>; readonly body?: object } = {},
  ) {
    super(message);
  }
}
