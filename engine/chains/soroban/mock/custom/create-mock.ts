import * as z from "zod";
import { addressOf, type Participant } from "../../../../core/chain/participant.js";
import { callerLocation } from "../../../../core/location.js";
import type { Ghosts } from "../../../../core/suite/ghosts.js";
import { validate } from "../../../../core/validate.js";
import { clientSpecOf, type Contract } from "../../client.js";
import type { SetUp } from "../../set-up.js";
import { readWasm } from "../../wasm-file.js";
import { consentWhenAsked, deployMock } from "../deploy-mock.js";
import { CustomMocks } from "./custom-mocks.js";
import { mockModule } from "./module.js";
import { MARK } from "./question.js";
import { declareFunctions, errorsOfMock, specOfMock } from "./signatures.js";
import type { MockFunctions, MockOptions } from "./types.js";

export interface MockSite {
  readonly setUp: SetUp;
  readonly ghosts: Ghosts;
  /** Resolves a path of the suite's. */
  readonly pathOf: (where: string | URL) => string;
}

const mockOptions = z.strictObject({
  like: z
    .union(
      [z.string().min(1), z.instanceof(URL), z.custom<Participant>((it) => clientSpecOf(it) !== undefined)],
      "expected a contract, or the path of a Wasm file",
    )
    .optional(),
  errors: z.record(z.string().regex(/^\w+$/, "expected an error's name"), z.uint32()).default({}),
});

export function createMock(site: MockSite, name: string, given: MockFunctions, options: MockOptions): Contract {
  const { setUp, ghosts, pathOf } = site;
  const { chain } = setUp;
  const { like, errors: ownErrors } = validate(mockOptions, options, "world.mock");
  const model = typeof like === "string" || like instanceof URL ? readWasm(pathOf(like)).spec : clientSpecOf(like);
  const functions = declareFunctions(name, given, model);
  const entries = functions.map(({ entry }) => entry);
  const errors = errorsOfMock(ownErrors, model);
  const spec = specOfMock(entries, errors, model);
  const code = { kind: "custom", code: mockModule(name, entries), spec } as const;
  const client = deployMock(setUp, name, code, { mark: MARK, storage: [] });
  consentWhenAsked(chain, client);

  const mocks = (chain.customMocks ??= new CustomMocks(chain, ghosts));
  mocks.add({ name, address: addressOf(client), spec, functions, errors, location: callerLocation() });
  chain.tape.answerMock = mocks.answer;
  return client;
}
