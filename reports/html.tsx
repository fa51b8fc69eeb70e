import { render } from "preact-render-to-string";
import { getWorstSeverity, SEVERITIES } from "../corpus/kinds.js";
import { type FindingGroup, listFindingGroups, type Report, type ReportedFinding } from "../scorer/report/report.js";
import { formatListedTitle, formatSharedCause, isKnown } from "./format-finding.js";
import { CoverageSection } from "./html-coverage.js";
import { Differences, getAnchor, JoinedArticle, SeverityLabel } from "./html-finding.js";
import { describeRunDate, SettingsSection } from "./html-settings.js";
import { SideBySideSection } from "./html-side-by-side.js";
import { STYLE } from "./html-style.js";
import { escapeControlCharacters } from "./safe-text.js";
import {
  ACCEPTED_OPEN_INPUTS_HEADING,
  EXPECT_HINT,
  formatHeadline,
  formatTriedFeatures,
  listAcceptedOpenInputs,
  listObservations,
  listRemarks,
  listVerifierNames,
} from "./summary.js";

/** The page runs no script and loads nothing. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'";

/** Findings with one cause count once, as in the headline, at the worst severity among them. */
function SeverityCounts({ findings }: { findings: readonly FindingGroup<ReportedFinding>[] }) {
  const bySeverity = Map.groupBy(findings, (joined) =>
    getWorstSeverity("low", ...joined.map(({ severity }) => severity)),
  );
  return (
    <p class="counts">
      {SEVERITIES.map((severity) => (
        <span key={severity}>
          <b>{bySeverity.get(severity)?.length ?? 0}</b> <SeverityLabel severity={severity} />{" "}
        </span>
      ))}
    </p>
  );
}

function Header({ report }: { report: Report }) {
  const { sideBySide, unfinished, exitCode, seed } = report;
  const names = sideBySide ? `${sideBySide.verifiers.length} runs` : listVerifierNames(report).join(", ");
  return (
    <header class={["passed", "failed", "unfinished"][exitCode]}>
      {unfinished.map((sentence) => (
        <p key={sentence} class="alert">
          <b>Unfinished.</b> {escapeControlCharacters(sentence)}
        </p>
      ))}
      <p class="soft">
        trustfuzz report
        {names && (
          <>
            {" "}
            on <b>{escapeControlCharacters(names)}</b>
          </>
        )}
      </p>
      <h1>{formatHeadline(report)}</h1>
      {report.findings.length > 0 && <SeverityCounts findings={listFindingGroups(report)} />}
      <p class="soft">
        It {escapeControlCharacters(formatTriedFeatures(report))}, with the seed{" "}
        <code>{escapeControlCharacters(seed)}</code>. {escapeControlCharacters(describeRunDate(report) ?? "")}
      </p>
    </header>
  );
}

/** A summary of the worst finding, with what is needed to start fixing it. */
function FixFirst({ joined: [finding, ...others] }: { joined: FindingGroup<ReportedFinding> }) {
  const { title, explanations, observed, differences } = finding;
  return (
    <section class="first">
      <h2>Fix this first</h2>
      <p class="title">
        <SeverityLabel severity={finding.severity} /> The verifier {escapeControlCharacters(title)}
      </p>
      <div class="sides">
        <div>
          {explanations.map(({ feature, hint }) => (
            <p key={feature}>{escapeControlCharacters(hint)}</p>
          ))}
          {others.length > 0 && <p>{escapeControlCharacters(formatSharedCause(finding, others.length))}</p>}
          {observed.problem && <p>It {escapeControlCharacters(observed.problem)}</p>}
          {observed.message && (
            <p>
              It said: <q>{escapeControlCharacters(observed.message)}</q>
            </p>
          )}
          <p>
            <a href={`#${getAnchor(finding)}`}>The rule, the input and how to replay it</a>
          </p>
        </div>
        {differences.length > 0 && <Differences lines={differences} />}
      </div>
    </section>
  );
}

function FindingList({ findings }: { findings: readonly FindingGroup<ReportedFinding>[] }) {
  return (
    <section>
      <h2>All findings, worst first</h2>
      <ol class="list">
        {findings.map((joined, index) => {
          const [finding] = joined;
          const { severity, check, fails } = finding;
          const previous = findings[index - 1]?.[0];
          const startsGroup = previous?.severity !== severity || previous.check !== check;
          return (
            <li key={getAnchor(finding)} class={startsGroup ? "group" : undefined}>
              <span>
                {startsGroup && <SeverityLabel severity={severity} />}{" "}
                {startsGroup && <code class="soft">{escapeControlCharacters(check ?? "")}</code>}
              </span>
              <span>
                <a href={`#${getAnchor(finding)}`}>{escapeControlCharacters(formatListedTitle(joined))}</a>
                {!fails && <span class="soft"> ({isKnown(joined) ? "known" : "below --fail-on"})</span>}
              </span>
            </li>
          );
        })}
      </ol>
    </section>
  );
}

/** A self-contained HTML page that starts with the worst finding. */
export function renderHtmlReport(report: Report): string {
  const { sideBySide } = report;
  const findings = listFindingGroups(report);
  const worst = findings.find(([{ fails }]) => fails);
  const notes = [...listRemarks(report), ...listObservations(report)];
  const accepted = sideBySide ? [] : report.coverage.flatMap(listAcceptedOpenInputs);
  const page = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={POLICY} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>trustfuzz: {formatHeadline(report)}</title>
        <style>{STYLE}</style>
      </head>
      <body>
        <Header report={report} />
        {sideBySide && <SideBySideSection table={sideBySide} findings={report.findings} />}
        {!sideBySide && worst && <FixFirst joined={worst} />}
        {!sideBySide && findings.length > (worst ? 1 : 0) && <FindingList findings={findings} />}
        {notes.length + accepted.length > 0 && (
          <section>
            <h2>{report.passed && findings.length === 0 ? "Nothing to fix. Worth knowing:" : "Worth knowing"}</h2>
            <ul>
              {notes.map((note) => (
                <li key={note}>{escapeControlCharacters(note)}</li>
              ))}
              {accepted.length > 0 && (
                <li>
                  {ACCEPTED_OPEN_INPUTS_HEADING}
                  <ul>
                    {accepted.map(({ description }) => (
                      <li key={description}>{escapeControlCharacters(description)}</li>
                    ))}
                  </ul>
                  {EXPECT_HINT}
                </li>
              )}
            </ul>
          </section>
        )}
        <SettingsSection runs={report.runs} />
        {findings.length > 0 && <h2>Each finding in full</h2>}
        {findings.map((joined) => (
          <JoinedArticle key={getAnchor(joined[0])} joined={joined} />
        ))}
        {report.coverage.map((coverage) => (
          <CoverageSection key={coverage.contract} coverage={coverage} />
        ))}
      </body>
    </html>
  );
  return `<!doctype html>\n${render(page)}\n`;
}
