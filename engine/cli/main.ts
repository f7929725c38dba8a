import { type Command, CommanderError } from "commander";
import { EXIT } from "./exit-status.js";
import { createProgram } from "./program.js";
import { reportFailure } from "./report-failure.js";
import { withoutSecretWords } from "./secret-words.js";

// A reader such as `head` may stop early. The run still has its report to write and its status to give.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => undefined);

function hideSecretsIn(command: Command): Command {
  command.commands.forEach(hideSecretsIn);
  return command.configureOutput({
    outputError: (message, write) => write(withoutSecretWords(message, process.argv.slice(2))),
  });
}

const program = hideSecretsIn(createProgram());
void program.parseAsync().catch(async (error: unknown) => {
  const isHelp = error instanceof CommanderError && error.exitCode === 0;
  process.exitCode = isHelp ? 0 : EXIT.usage;
  if (!isHelp) await reportFailure(error, program, process.argv.slice(2));
});
