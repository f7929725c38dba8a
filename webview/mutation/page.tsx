import type { MutationReport } from "../../engine/protocol/mutation.js";
import { summaryOf } from "../../engine/wording/mutation.js";
import { renderDocument } from "../document.js";
import { WorkingFolder } from "../source-link.js";
import { MutationView } from "./mutation-view.js";

/** @param workingFolder The path from the page's folder to the one that the report's paths begin at. */
export const renderMutationPage = (report: MutationReport, workingFolder = ""): string =>
  renderDocument(
    `mutation, ${summaryOf(report)}`,
    <WorkingFolder.Provider value={workingFolder}>
      <MutationView report={report} />
    </WorkingFolder.Provider>,
  );
