// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

/// The address that signed, or zero. A signature has 65 bytes.
function signerOf(bytes32 digest, bytes calldata signature) pure returns (address) {
    if (signature.length != 65) return address(0);
    return ecrecover(digest, uint8(signature[64]), bytes32(signature[:32]), bytes32(signature[32:64]));
}
