// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.20;

/// Holds staked ether. A staker who wants it back asks first, and can take it two days later.
contract Staking {
    struct Exit {
        uint256 amount;
        uint256 readyAt;
    }

    uint256 public constant COOLDOWN = 2 days;

    uint256 public totalStaked;
    mapping(address staker => uint256) public stakeOf;
    mapping(address staker => Exit) public exitOf;

    event Staked(address indexed staker, uint256 amount);
    event ExitRequested(address indexed staker, uint256 amount, uint256 readyAt);
    event Withdrawn(address indexed staker, uint256 amount);

    error NotEnoughStake(uint256 stake);
    error NothingToWithdraw();
    error StillCoolingDown(uint256 readyAt);

    function stake() external payable {
        stakeOf[msg.sender] += msg.value;
        totalStaked += msg.value;
        emit Staked(msg.sender, msg.value);
    }

    /// A second request adds to the first, and starts the cooldown again.
    function requestExit(uint256 amount) external {
        if (amount > stakeOf[msg.sender]) revert NotEnoughStake(stakeOf[msg.sender]);
        stakeOf[msg.sender] -= amount;
        totalStaked -= amount;
        Exit storage exit = exitOf[msg.sender];
        exit.amount += amount;
        exit.readyAt = block.timestamp + COOLDOWN;
        emit ExitRequested(msg.sender, exit.amount, exit.readyAt);
    }

    /// Stakes again what was on its way out.
    function cancelExit() external virtual {
        // The bug: this is a copy, so clearing it leaves the stored exit as it was.
        Exit memory exit = exitOf[msg.sender];
        stakeOf[msg.sender] += exit.amount;
        totalStaked += exit.amount;
        exit.amount = 0;
    }

    function withdraw() external {
        Exit memory exit = exitOf[msg.sender];
        if (exit.amount == 0) revert NothingToWithdraw();
        if (block.timestamp < exit.readyAt) revert StillCoolingDown(exit.readyAt);
        delete exitOf[msg.sender];
        emit Withdrawn(msg.sender, exit.amount);
        (bool sent,) = msg.sender.call{value: exit.amount}("");
        require(sent, "transfer failed");
    }
}
