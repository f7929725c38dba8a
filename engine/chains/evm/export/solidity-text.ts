// Values as Solidity spells them. A contract's own text never becomes code.
import * as OxAddress from "ox/Address";

export const addressText = (address: string): string => OxAddress.checksum(address);

export const bytesText = (data: string): string => `hex"${data.replace(/^0x/, "")}"`;

/** Any byte but a plain one is escaped. */
export const stringText = (text: string): string =>
  `"${[...Buffer.from(text)].map((byte) => (/[ !#-[\]-~]/.test(String.fromCharCode(byte)) ? String.fromCharCode(byte) : `\\x${byte.toString(16).padStart(2, "0")}`)).join("")}"`;

const LONGEST_COMMENT = 400;

/** The compiler refuses some characters even in a comment, and a line break would end it. */
export const commentText = (text: string): string => `// ${text.slice(0, LONGEST_COMMENT).replace(/[^ -~]/g, "?")}`;
