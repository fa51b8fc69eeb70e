import { join as commandLine } from "shlex";
import type { Subject } from "../third-party/subject.js";

/** A third-party verifier, and how to fuzz it. Paths are from `examples/libraries`. */
export interface Library extends Subject {
  /** A contract's name, or the path of a profile. */
  contract: string;
  runner: { module: string } | { stream: string };
  alg?: string;
  /** The checks that it leaves to its caller. */
  skip?: string[];
  flags?: string[];
}

type Adapter = Pick<Library, "runner" | "debian" | "build">;

export const createJavaScriptAdapter = (file: string): Adapter => ({ runner: { module: `javascript/${file}` } });

/** Debian's packages are for its own Python, which may not be first on the path. */
export const createPythonAdapter = (file: string, ...debian: string[]): Adapter => ({
  runner: { stream: commandLine(["/usr/bin/python3", "-B", `python/${file}`]) },
  debian,
});

export const createRubyAdapter = (file: string, ...debian: string[]): Adapter => ({
  runner: { stream: `ruby ruby/${file}` },
  debian: [...debian, "ruby"],
});

export const createPerlAdapter = (file: string, ...debian: string[]): Adapter => ({
  runner: { stream: `perl perl/${file}` },
  debian,
});

/** Built offline, from the sources in Debian's `-dev` packages. */
export const createGoAdapter = (name: string, ...debian: string[]): Adapter => ({
  runner: { stream: `build/${name}` },
  debian: [...debian, "golang-go"],
  build: `GO111MODULE=off GOPATH=/usr/share/gocode go build -o build/${name} go/stream.go go/${name}.go`,
});
