// SPDX-License-Identifier: Apache-2.0
// The benchmark's workload for forge. transfer.squall.ts has the same one for Squall.
pragma solidity ^0.8.20;

import {Token} from "../src/Token.sol";

interface Vm {
    function prank(address sender) external;
}

uint256 constant HOLDERS = 4;

function holder(uint256 seed) pure returns (address) {
    return address(uint160(0x10000 + (seed % HOLDERS)));
}

contract Handler {
    Vm private constant VM = Vm(address(uint160(uint256(keccak256("hevm cheat code")))));
    Token private immutable TOKEN;

    constructor(Token token) {
        TOKEN = token;
    }

    function transfer(uint256 fromSeed, uint256 toSeed, uint256 valueSeed) external {
        VM.prank(holder(fromSeed));
        require(TOKEN.transfer(holder(toSeed), 1 + (valueSeed % 1_000_000)));
    }
}

contract TransferTest {
    Token private token;
    Handler private handler;

    function setUp() external {
        token = new Token();
        for (uint256 i = 0; i < HOLDERS; i++) token.mint(holder(i), 1_000_000_000);
        handler = new Handler(token);
    }

    function targetContracts() external view returns (address[] memory targets) {
        targets = new address[](1);
        targets[0] = address(handler);
    }

    function invariant_conserved() external view {
        uint256 sum = 0;
        for (uint256 i = 0; i < HOLDERS; i++) sum += token.balanceOf(holder(i));
        require(sum == token.totalSupply());
    }
}
