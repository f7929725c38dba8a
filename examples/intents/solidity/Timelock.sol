// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

import {IERC20} from "./Payments.sol";

/// A hashed timelock with flat arguments, whose id is returned.
contract Timelock {
    struct Lock {
        address sender;
        address receiver;
        IERC20 token;
        uint256 amount;
        bytes32 hashlock;
        uint256 timelock;
        bool isClaimed;
        bool isRefunded;
    }

    mapping(bytes32 lockId => Lock) private locks;

    function lock(address receiver, IERC20 token, uint256 amount, bytes32 hashlock, uint256 timelock)
        external
        returns (bytes32 lockId)
    {
        lockId = keccak256(abi.encode(msg.sender, receiver, token, amount, hashlock, timelock));
        require(timelock > block.timestamp, "timelock has passed");
        require(locks[lockId].sender == address(0), "lock exists");
        locks[lockId] = Lock(msg.sender, receiver, token, amount, hashlock, timelock, false, false);
        require(token.transferFrom(msg.sender, address(this), amount));
    }

    function claim(bytes32 lockId, bytes32 preimage) external {
        Lock storage own = locks[lockId];
        require(own.sender != address(0), "no such lock");
        require(sha256(abi.encode(preimage)) == own.hashlock, "wrong preimage");
        require(block.timestamp < own.timelock, "too late to claim");
        require(!own.isClaimed, "claimed before");
        require(!own.isRefunded, "claim of a refunded lock");
        own.isClaimed = true;
        require(own.token.transfer(own.receiver, own.amount));
    }

    function refund(bytes32 lockId) external {
        Lock storage own = locks[lockId];
        require(own.sender != address(0), "no such lock");
        require(block.timestamp >= own.timelock, "too early to refund");
        require(!own.isClaimed, "refund of a claimed lock");
        require(!own.isRefunded, "refunded before");
        own.isRefunded = true;
        require(own.token.transfer(own.sender, own.amount));
    }
}
