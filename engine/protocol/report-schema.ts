import * as z from "zod";
import { reportSchema } from "./report.js";

/** The JSON Schema of what `--json` writes, which the build saves as dist/report.schema.json. */
export function reportJsonSchema(): object {
  const file = z.union([reportSchema, z.array(reportSchema)]).meta({
    title: "Squall report",
    description: "One object for one suite, and an array of them for several.",
  });
  return z.toJSONSchema(file, { io: "input" });
}
