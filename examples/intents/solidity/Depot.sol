// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

import {Payments} from "./Payments.sol";

struct Leg {
    uint32 eid;
    address token;
    uint128 amount;
}

struct Order {
    bytes32 salt;
    address maker;
    address receiver;
    Leg give;
    Leg take;
    uint40 startTime;
    uint40 expiry;
}

/// Its orders are nested structs, and it is told its own chain. It guards ether's deposits and tokens' apart.
contract Depot {
    event Created(bytes32 indexed orderHash);
    event Fulfilled(bytes32 indexed orderHash, address taker);

    error BadWindow();
    error ForeignSource();
    error ForeignTarget();
    error Stale();
    error Duplicate();
    error Done();
    error NotMaker();
    error NotOpen();
    error StillLive();
    error TooLateToCancel();

    enum Status {
        None,
        Open,
        Cancelled
    }

    uint32 public immutable localEid;
    mapping(bytes32 orderHash => Status) public statusOf;
    mapping(bytes32 orderHash => bool) public isFulfilled;

    constructor(uint32 localEid_) {
        localEid = localEid_;
    }

    function createOrder(Order calldata order) external payable {
        bytes32 orderHash = keccak256(abi.encode(order));
        if (msg.sender != order.maker) revert NotMaker();
        if (order.startTime >= order.expiry) revert BadWindow();
        if (order.give.eid != localEid) revert ForeignSource();
        if (order.expiry < block.timestamp) revert Stale();
        if (order.give.token == address(0) && statusOf[orderHash] != Status.None) revert Duplicate();
        if (order.give.token != address(0) && statusOf[orderHash] != Status.None) revert Duplicate();
        statusOf[orderHash] = Status.Open;
        Payments.collect(order.give.token, msg.sender, address(this), order.give.amount);
        emit Created(orderHash);
    }

    function fulfillOrder(Order calldata order, bytes calldata extra) external payable {
        bytes32 orderHash = keccak256(abi.encode(order));
        admit(orderHash, extra);
        if (order.take.eid != localEid) revert ForeignTarget();
        if (block.timestamp > order.expiry) revert Stale();
        if (isFulfilled[orderHash]) revert Done();
        isFulfilled[orderHash] = true;
        Payments.collect(order.take.token, msg.sender, order.receiver, order.take.amount);
        emit Fulfilled(orderHash, msg.sender);
    }

    function cancelOrder(Order calldata order) external {
        bytes32 orderHash = keccak256(abi.encode(order));
        if (statusOf[orderHash] != Status.Open) revert NotOpen();
        if (isFulfilled[orderHash]) revert TooLateToCancel();
        if (block.timestamp <= order.expiry) revert StillLive();
        statusOf[orderHash] = Status.Cancelled;
        Payments.pay(order.give.token, order.maker, order.give.amount);
    }

    /// Anyone may fill. Gated.sol has variants in which not anyone may.
    function admit(bytes32 orderHash, bytes calldata extra) internal virtual {}
}
