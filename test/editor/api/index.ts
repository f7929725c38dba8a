import "./running.js";
import "./stopping.js";
import "./repros.js";
import "./editing.js";
import "./evm.js";
