// What the host's functions are for, by their short names in soroban-env-common's env.json.

const HOST_FUNCTIONS = {
  auth: ["a._", "a.0"],
  write: ["l._"],
  removal: ["l.2"],
  ttl: ["l.7", "l.8", "l.9", "l.c", "l.d", "l.f", "l.g"],
  event: ["x.1"],
  call: ["d._"],
  tryCall: ["d.0"],
  failure: ["x.5"],
  comparison: ["x.0"],
  storageTest: ["l.0"],
  storageRead: ["l.1"],
  memberTest: ["m.4", "v.d", "v.e"],
  memberRead: ["m.1", "m.2"],
  length: ["v.3", "m.3", "b.8", "b.k", "b.l"],
  indexing: ["v.0", "v.1", "v.2", "m.5", "m.6", "b.5", "b.6"],
  add256: ["i.n", "i.v", "i.H", "i.L"],
  subtract256: ["i.o", "i.w", "i.I", "i.M"],
  divide256: ["i.q", "i.y"],
  remainder256: ["i.r", "i.z"],
} as const;

export type HostRole = keyof typeof HOST_FUNCTIONS;

const roles = new Map(
  Object.entries(HOST_FUNCTIONS).flatMap(([role, names]) =>
    names.map((name): [string, HostRole] => [name, role as HostRole]),
  ),
);

export const roleOfImport = (name: string): HostRole | undefined => roles.get(name);

/** Those by which a contract reads or changes anything outside itself. */
export const STATEFUL: readonly HostRole[] = [
  "auth",
  "write",
  "removal",
  "ttl",
  "event",
  "call",
  "tryCall",
  "storageTest",
  "storageRead",
];

/** The `Val` that a function with no result gives. */
export const VOID = 2n;
