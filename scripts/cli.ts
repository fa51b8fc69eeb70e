#!/usr/bin/env node
import { enablePrivateCompileCache } from "./compile-cache.js";

// Only a module that is loaded afterwards uses the cache.
enablePrivateCompileCache();
await import("./main.js");
