// The build puts package.json's version here. It is absent where tests load the source.
declare const PACKAGE_VERSION: string | undefined;

export const VERSION = typeof PACKAGE_VERSION === "string" ? PACKAGE_VERSION : "unbuilt";
