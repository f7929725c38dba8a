// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

/// Runs the code whose address is in ERC-1967's slot on its own storage.
contract Proxy {
    fallback(bytes calldata input) external payable returns (bytes memory) {
        bytes32 slot = bytes32(uint256(keccak256("eip1967.proxy.implementation")) - 1);
        address implementation;
        assembly {
            implementation := sload(slot)
        }
        (bool isDone, bytes memory output) = implementation.delegatecall(input);
        if (isDone) return output;
        assembly {
            revert(add(output, 32), mload(output))
        }
    }
}
