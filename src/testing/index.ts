export { sample, type SampleOptions } from "./sample.js";
