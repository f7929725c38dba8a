// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.20;

import {Staking} from "./Staking.sol";

contract StakingFixed is Staking {
    function cancelExit() external override {
        Exit storage exit = exitOf[msg.sender];
        stakeOf[msg.sender] += exit.amount;
        totalStaked += exit.amount;
        exit.amount = 0;
    }
}
