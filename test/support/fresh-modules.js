// Runs before each test file. A worker runs many, and the state of a module must not pass from one to the next.
import { vi } from "vitest";

vi.resetModules();
