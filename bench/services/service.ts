import type { Subject } from "../third-party/subject.js";

/** A third-party service that takes a token at `/me`, and how to fuzz it. Paths are from `examples/services`. */
export interface Service extends Subject {
  contract: string;
  alg: string;
  /** The shell command that runs it in the foreground, on the port in `PORT`. */
  start: string;
  /** The default is `Authorization: Bearer`. */
  credentialHeader?: string;
  rejectStatus: number[];
  /** Whether the body of an accepting response is the token's claims. */
  returnsClaims: boolean;
  /** The flags that state its rules and what it needs of the issuer. */
  flags: string[];
}

type Launcher = Pick<Service, "start" | "returnsClaims" | "debian" | "build">;

export const createNodeLauncher = (file: string): Launcher => ({ start: `node ${file}`, returnsClaims: true });

export const createHaproxyLauncher = (file: string): Launcher => ({
  start: `node print-public-key.mjs > build/public-key.pem && exec /usr/sbin/haproxy -db -f ${file}`,
  returnsClaims: false,
  debian: ["haproxy"],
  build: "mkdir -p build",
});

/** As uid 0, Apache switches to a user that the namespace does not map. So it starts under another uid. */
export const createApacheLauncher = (file: string, debian: string): Launcher => ({
  start: `exec unshare --map-user=1 --map-group=1 /usr/sbin/apache2 -DFOREGROUND -d "$PWD" -f ${file}`,
  returnsClaims: false,
  debian: [debian],
  build: "mkdir -p build",
});
