import type { ComponentChildren } from "preact";
import type { Severity } from "../corpus/kinds.js";
import { toSafeJson } from "../corpus/safe-json.js";
import { getSettingsKey, getStoredContract } from "../corpus/stored-contract.js";
import { indentJson } from "../scorer/indent-json.js";
import type { FindingGroup, ReportedFinding } from "../scorer/report/report.js";
import {
  describeUnsignedPair,
  formatCount,
  formatFrequency,
  formatSharedCause,
  getCanonicalExcerpt,
  getDifferencesHeading,
  getInputNotice,
  listComparisonRows,
  listFindingFacts,
  listOverlappingCalls,
} from "./format-finding.js";
import { CodeBlock, CopyableText } from "./html-text.js";
import { escapeControlCharacters, escapeMultilineString, toCopySafeText } from "./safe-text.js";

/** A fault has the same id under different settings, so the anchor also includes the settings key. */
export const getAnchor = (finding: ReportedFinding): string =>
  `finding-${finding.id}${Object.keys(finding.description).length > 1 ? `-${getSettingsKey(finding)}` : ""}`;

export const SeverityLabel = ({ severity }: { severity: Severity }) => (
  <span class={`severity ${severity}`}>{severity}</span>
);

export function Differences({ lines }: { lines: readonly string[] }) {
  return (
    <CodeBlock label="Differences">
      {lines.length === 0 && "No member differs."}
      {lines.map((line) => (
        <span key={line} class={line.startsWith("-") ? "removed" : "added"}>
          {escapeControlCharacters(line)}
        </span>
      ))}
    </CodeBlock>
  );
}

function Stages({ finding: { expected, observed } }: { finding: ReportedFinding }) {
  return (
    <table>
      <thead>
        <tr>
          <th>Check</th>
          <th>Expected</th>
          <th>Observed</th>
        </tr>
      </thead>
      <tbody>
        {listComparisonRows(expected, observed.answer, observed.claims).map((row) => (
          <tr key={row.name} class={row.wrong ? "wrong" : undefined}>
            <th>
              {escapeControlCharacters(row.name)
                .split(/(?<=_)/)
                .map((piece) => (
                  <span key={piece}>
                    {piece}
                    <wbr />
                  </span>
                ))}
            </th>
            <td>{escapeControlCharacters(row.expected)}</td>
            <td>{escapeControlCharacters(row.observed)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

interface InputProps {
  finding: ReportedFinding;
  summary: string;
  input: string;
  /** Ends the name of the downloaded file. */
  fileSuffix: string;
}

function getInputHeading({ edited, testKeyDescription }: ReportedFinding): string {
  if (testKeyDescription) return "Signed again with the test key";
  return edited ? "As stored now" : "As sent";
}

function Input({ finding, summary, input, fileSuffix }: InputProps) {
  const { text, isJsonString } = toCopySafeText(input);
  const bytes = Buffer.from(input);
  return (
    <details>
      <summary>{summary}</summary>
      {Object.entries(getStoredContract(finding).parts(input)).map(([name, part]) => (
        <div key={name}>
          <h4>The {name}, laid out</h4>
          <CodeBlock label={`The ${name}`}>{escapeMultilineString(indentJson(part))}</CodeBlock>
        </div>
      ))}
      <h4>
        {getInputHeading(finding)} ({formatCount(bytes.length, "byte")})
        {isJsonString && ", as a JSON string: parse it to get the exact bytes"}
      </h4>
      <CopyableText label={summary} text={text} />
      <p class="screen-only">
        <a
          download={`${finding.id}-${fileSuffix}.txt`}
          href={`data:application/octet-stream;base64,${bytes.toBase64()}`}
        >
          Download the exact bytes
        </a>
      </p>
    </details>
  );
}

function Inputs({ finding }: { finding: ReportedFinding }) {
  const { input, primerInput, shrunk, testKeyDescription } = finding;
  return (
    <>
      {primerInput !== undefined && (
        <Input finding={finding} summary="The input that is sent first" input={primerInput} fileSuffix="primer" />
      )}
      <Input finding={finding} summary={shrunk ? "The minimal input" : "The input"} input={input} fileSuffix="case" />
      {listOverlappingCalls(finding).map((call, index) => (
        <Input
          key={index}
          finding={finding}
          summary={`In flight with it: ${call.label}`}
          input={call.input}
          fileSuffix={`overlap-${index + 1}`}
        />
      ))}
      {testKeyDescription && (
        <details>
          <summary>The policy with the test key</summary>
          <CopyableText
            label="The policy"
            text={toSafeJson(getStoredContract({ description: testKeyDescription }).context.policy)}
          />
        </details>
      )}
    </>
  );
}

function Canonical({ canonical }: { canonical: NonNullable<ReportedFinding["canonical"]> }) {
  const [before, marked, after] = getCanonicalExcerpt(canonical).map(escapeControlCharacters);
  return (
    <>
      <h4>The right canonical bytes</h4>
      <CodeBlock label="The canonical bytes">
        {before}
        <mark>{marked}</mark>
        {after}
      </CodeBlock>
    </>
  );
}

function FindingArticle({ finding, children }: { finding: ReportedFinding; children?: ComponentChildren }) {
  const { id, kind, severity, check, title, observed, differences, canonical, explanations, now } = finding;
  const inputNotice = getInputNotice(finding);
  const pair = describeUnsignedPair(finding);
  const signature = finding.unsignedCheck?.signature;
  return (
    <article id={getAnchor(finding)}>
      <p>
        <SeverityLabel severity={severity} /> <b>{kind}</b>{" "}
        <code class="soft">{escapeControlCharacters([check ?? [], id].flat().join(" "))}</code>
      </p>
      <h3>{escapeControlCharacters(title)}</h3>
      <div class="sides">
        <div>
          <h4>The answer{now && `, at the clock ${escapeControlCharacters(now)}`}</h4>
          {pair ? <p>{pair}</p> : <Stages finding={finding} />}
          {pair && signature && <CodeBlock label="The signature">{escapeControlCharacters(signature)}</CodeBlock>}
        </div>
        <div>
          <h4>{getDifferencesHeading(finding)}</h4>
          <Differences lines={differences} />
          {canonical && canonical.start < canonical.end && <Canonical canonical={canonical} />}
        </div>
      </div>
      {observed.message && (
        <>
          <h4>What the verifier said</h4>
          <CodeBlock label="The verifier's message">{escapeMultilineString(observed.message)}</CodeBlock>
        </>
      )}
      {observed.problem && (
        <>
          <h4>What the verifier did</h4>
          <p>It {escapeControlCharacters(observed.problem)}</p>
        </>
      )}
      {observed.stderr && (
        <>
          <h4>The end of its stderr</h4>
          <CodeBlock label="The verifier's stderr">{escapeMultilineString(observed.stderr)}</CodeBlock>
        </>
      )}
      {explanations.map(({ feature, what, clause, hint }) => (
        <div key={feature}>
          <h4>{escapeControlCharacters(feature ? `Feature ${feature}: ${what}` : what)}</h4>
          <p>
            <b>Rule.</b> {escapeControlCharacters(clause)}
          </p>
          <p>
            <b>Hint.</b> {escapeControlCharacters(hint)}
          </p>
        </div>
      ))}
      <h4>How far it reaches</h4>
      {[...listFindingFacts(finding), ["Seen", formatFrequency(finding)]].map(([label, text = ""]) => (
        <p key={label}>
          <b>{label}:</b> {escapeControlCharacters(text)}
        </p>
      ))}
      <h4>Replay</h4>
      <CopyableText label="The replay command" text={escapeControlCharacters(finding.replay)} />
      {inputNotice && <p class="notice">{escapeControlCharacters(inputNotice)}</p>}
      {!finding.withheld && <Inputs finding={finding} />}
      {children}
    </article>
  );
}

/** The first finding of a group in full, with the others collapsed inside it. */
export function JoinedArticle({ joined: [finding, ...others] }: { joined: FindingGroup<ReportedFinding> }) {
  return (
    <FindingArticle finding={finding}>
      {others.length > 0 && <h4>{escapeControlCharacters(formatSharedCause(finding, others.length))}</h4>}
      {others.map((other) => (
        <details key={other.id}>
          <summary>
            <SeverityLabel severity={other.severity} /> It also {escapeControlCharacters(other.title)}
          </summary>
          <FindingArticle finding={other} />
        </details>
      ))}
    </FindingArticle>
  );
}
