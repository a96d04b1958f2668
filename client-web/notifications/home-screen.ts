/** An iPad calls itself a Mac, but no Mac has a touch screen. */
const isIos =
  /iPhone|iPad/.test(navigator.userAgent) || (/Mac/.test(navigator.userAgent) && navigator.maxTouchPoints > 1);

const isInstalled =
  matchMedia("(display-mode: standalone)").matches || ("standalone" in navigator && navigator.standalone === true);

/** iOS gives Web Push only to a page on the Home Screen, and only over HTTPS. */
export const needsHomeScreen = isIos && isSecureContext && !isInstalled;
