// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

interface IERC20 {
    function transferFrom(address from, address to, uint256 value) external returns (bool);
}

/// Its fill takes the order as packed bytes, which no struct and no call of abi.decode describes.
contract Packed {
    event Requested(bytes32 indexed orderId, bytes request);

    uint64 private count;
    mapping(bytes32 orderId => bool) private isRelayed;

    function deposit(uint32 dstChainId, address token, uint128 amount, address recipient, uint40 deadline) external {
        require(deadline > block.timestamp && dstChainId != block.chainid, "unfit");
        require(IERC20(token).transferFrom(msg.sender, address(this), amount));
        bytes memory request = abi.encodePacked(uint8(7), dstChainId, token, amount, recipient, deadline, ++count);
        emit Requested(keccak256(request), request);
    }

    function relay(bytes calldata request) external {
        require(request.length == 74 && uint8(request[0]) == 7, "malformed");
        require(uint32(bytes4(request[1:5])) == block.chainid, "not for here");
        require(block.timestamp <= uint40(bytes5(request[61:66])), "too late");
        require(!isRelayed[keccak256(request)], "relayed before");
        isRelayed[keccak256(request)] = true;
        IERC20 token = IERC20(address(bytes20(request[5:25])));
        require(token.transferFrom(msg.sender, address(bytes20(request[41:61])), uint128(bytes16(request[25:41]))));
    }
}
