import { render } from "preact";

render(<p>To pair this browser, run ask-sidecar web.</p>, document.body);
