export { fakeClient, type FakeClient } from "./fake-client.js";
export { answer, toolCall } from "./replies.js";
export { sample, type SampleOptions } from "./sample.js";
