// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

/// Runs the code whose address is in ERC-1967's slot on its own storage.
contract Proxy {
    bytes32 private constant SLOT = bytes32(uint256(keccak256("eip1967.proxy.implementation")) - 1);

    /// Some initialisers work only while their proxy is being deployed.
    constructor(address implementation, bytes memory initialization) {
        bytes32 slot = SLOT;
        assembly {
            sstore(slot, implementation)
        }
        run(initialization);
    }

    fallback(bytes calldata input) external payable returns (bytes memory) {
        return run(input);
    }

    function run(bytes memory input) private returns (bytes memory) {
        bytes32 slot = SLOT;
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
