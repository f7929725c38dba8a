// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

import {Payments, Signatures} from "./Payments.sol";

struct OnchainCrossChainOrder {
    uint32 fillDeadline;
    bytes32 orderDataType;
    bytes orderData;
}

struct GaslessCrossChainOrder {
    address originSettler;
    address user;
    uint256 nonce;
    uint256 originChainId;
    uint32 openDeadline;
    uint32 fillDeadline;
    bytes32 orderDataType;
    bytes orderData;
}

/// It is in no function's signature, so only the source shows it.
struct Swap {
    address sender;
    address recipient;
    address inputToken;
    uint256 inputAmount;
    address outputToken;
    uint256 outputAmount;
    uint256 senderNonce;
    uint64 originDomain;
    uint64 destinationDomain;
    uint32 fillDeadline;
}

/// An ERC-7683 settler for both ends, in ether or in tokens.
contract Settler {
    event Open(bytes32 indexed orderId, uint32 fillDeadline, bytes originData);
    event Filled(bytes32 indexed orderId, address repayTo);

    error UnknownOrderType();
    error WrongSettler();
    error WrongOrigin();
    error WrongDestination();
    error WrongOrderId();
    error WrongSigner();
    error NonceUsed();
    error Expired();
    error AlreadyFilled();

    bytes32 private constant SWAP_TYPE = keccak256("Swap");

    mapping(address user => mapping(uint256 nonce => bool)) public isNonceUsed;
    mapping(bytes32 orderId => bool) public isOpen;
    mapping(bytes32 orderId => address) public fillerOf;

    function open(OnchainCrossChainOrder calldata order) external payable {
        begin(msg.sender, order.fillDeadline, order.orderDataType, order.orderData);
    }

    function openFor(GaslessCrossChainOrder calldata order, bytes calldata signature, bytes calldata) external {
        if (order.originSettler != address(this)) revert WrongSettler();
        if (order.originChainId != block.chainid) revert WrongOrigin();
        if (block.timestamp > order.openDeadline) revert Expired();
        if (Signatures.signerOf(keccak256(abi.encode(order)), signature) != order.user) revert WrongSigner();
        begin(order.user, order.fillDeadline, order.orderDataType, order.orderData);
    }

    function fill(bytes32 orderId, bytes calldata originData, bytes calldata fillerData) external payable {
        Swap memory swap = abi.decode(originData, (Swap));
        if (orderId != keccak256(originData)) revert WrongOrderId();
        if (swap.destinationDomain != block.chainid) revert WrongDestination();
        if (block.timestamp > swap.fillDeadline) revert Expired();
        if (fillerOf[orderId] != address(0)) revert AlreadyFilled();
        address repayTo = abi.decode(fillerData, (address));
        fillerOf[orderId] = msg.sender;
        Payments.collect(swap.outputToken, msg.sender, swap.recipient, swap.outputAmount);
        emit Filled(orderId, repayTo);
    }

    function begin(address user, uint32 fillDeadline, bytes32 dataType, bytes calldata data) private {
        if (dataType != SWAP_TYPE) revert UnknownOrderType();
        Swap memory swap = abi.decode(data, (Swap));
        // The envelope decides both, whatever the payload says.
        swap.sender = user;
        swap.fillDeadline = fillDeadline;
        if (swap.originDomain != block.chainid) revert WrongOrigin();
        if (block.timestamp > fillDeadline) revert Expired();
        if (isNonceUsed[user][swap.senderNonce]) revert NonceUsed();
        isNonceUsed[user][swap.senderNonce] = true;
        bytes32 orderId = keccak256(abi.encode(swap));
        isOpen[orderId] = true;
        Payments.collect(swap.inputToken, user, address(this), swap.inputAmount);
        emit Open(orderId, fillDeadline, abi.encode(swap));
    }
}
