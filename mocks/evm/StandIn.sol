// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

import {signerOf} from "./Signatures.sol";

/// Takes the place of a contract whose code was not given, and accepts every call.
///
/// An answer's first word is in the slot whose number is the selector. The rest are zeros, which decode as an empty
/// value of any type.
contract StandIn {
    /// As an answer: the id of the chain that it is asked on.
    uint256 private constant THIS_CHAIN = type(uint256).max;

    receive() external payable {}

    fallback(bytes calldata) external payable returns (bytes memory) {
        uint256 slot = uint32(msg.sig);
        uint256[48] memory answer;
        assembly {
            mstore(answer, sload(slot))
        }
        if (answer[0] == THIS_CHAIN) answer[0] = block.chainid;
        return abi.encode(answer);
    }

    /// ERC-1271. It lies at the address of a key, and signs with that.
    function isValidSignature(bytes32 digest, bytes calldata signature) external view returns (bytes4) {
        return signerOf(digest, signature) == address(this) ? msg.sig : bytes4(0);
    }
}
