// What a check sent, heard and noted.
import type { JSX } from "preact";
import type { Evidence, Exchange } from "../engine/protocol/report.js";
import { evidenceLine, noteText } from "../engine/wording/evidence.js";
import { clipped, grouped } from "../engine/wording/text.js";
import { useShow } from "./words.js";

function laidOut(body: string): string {
  try {
    const parsed: unknown = JSON.parse(body);
    // Parsing could round a number, or drop a repeated key.
    return JSON.stringify(parsed) === body ? JSON.stringify(parsed, null, 2) : body;
  } catch {
    return body;
  }
}

function Text({ text }: { readonly text: string }): JSX.Element {
  return <pre>{text.split(/\r?\n/).map(useShow()).join("\n")}</pre>;
}

function Message({
  head,
  message,
}: {
  head: string;
  message: NonNullable<Exchange["reply"]> | Exchange["request"];
}): JSX.Element {
  const { headers, body = "", length } = message;
  const lines = [head, ...Object.entries(headers).map(([name, value]) => `${name}: ${value}`), "", laidOut(body)];
  return <Text text={lines.join("\n").trim() + (length === undefined ? "" : `… of ${grouped(length)} characters`)} />;
}

function Detail({ evidence }: { readonly evidence: Evidence }): JSX.Element {
  if (evidence.kind === "note") return <Text text={laidOut(noteText(evidence.value))} />;
  const { request, reply, fault = "" } = evidence;
  return (
    <>
      <Message head={`${request.method} ${request.url}`} message={request} />
      {reply ? <Message head={`HTTP ${reply.status}`} message={reply} /> : <Text text={fault} />}
    </>
  );
}

export function EvidenceList({ evidence }: { readonly evidence: readonly Evidence[] }): JSX.Element {
  const show = useShow();
  const hasParts = new Set(evidence.map(({ part }) => part)).size > 1;
  return (
    <div class="evidence">
      {evidence.map((it, at) => {
        const [deed, result] = evidenceLine(it);
        return (
          <>
            {hasParts && it.part !== evidence[at - 1]?.part && <h4>{show(it.part ?? "")}</h4>}
            <details>
              <summary>
                <span class="what">
                  <b>{show(deed)}</b> <code>{clipped(show(result))}</code>
                </span>
              </summary>
              <div class="detail">
                <Detail evidence={it} />
              </div>
            </details>
          </>
        );
      })}
    </div>
  );
}
