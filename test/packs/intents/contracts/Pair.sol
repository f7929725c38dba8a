// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

interface IERC20 {
    function balanceOf(address account) external view returns (uint256);
    function transfer(address to, uint256 value) external returns (bool);
    function transferFrom(address from, address to, uint256 value) external returns (bool);
}

/// An AMM. Its swap has a token, an amount, a recipient and a deadline, and is no order.
contract Pair {
    IERC20 private immutable tokenA;
    IERC20 private immutable tokenB;

    constructor(IERC20 tokenA_, IERC20 tokenB_) {
        (tokenA, tokenB) = (tokenA_, tokenB_);
    }

    function deposit(uint256 amountA, uint256 amountB, uint256 deadline) external {
        require(block.timestamp <= deadline, "expired");
        tokenA.transferFrom(msg.sender, address(this), amountA);
        tokenB.transferFrom(msg.sender, address(this), amountB);
    }

    function swap(IERC20 tokenIn, uint256 amountIn, uint256 minAmountOut, address recipient, uint256 deadline) external {
        IERC20 tokenOut = tokenIn == tokenA ? tokenB : tokenA;
        uint256 amountOut = tokenOut.balanceOf(address(this)) * amountIn / (tokenIn.balanceOf(address(this)) + amountIn);
        require(block.timestamp <= deadline && amountOut >= minAmountOut, "refused");
        tokenIn.transferFrom(msg.sender, address(this), amountIn);
        tokenOut.transfer(recipient, amountOut);
    }
}
