// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

/// A hashed timelock in ether that counts blocks and stores only hashes. It takes a late claim.
contract Swaps {
    mapping(bytes32 swap => bool) private isOpen;

    function lock(bytes32 preimageHash, address claimAddress, uint256 timelock) external payable {
        open(preimageHash, msg.value, claimAddress, timelock);
    }

    function lockAndPrepay(bytes32 preimageHash, address payable claimAddress, uint256 timelock, uint256 prepayAmount)
        external
        payable
    {
        require(msg.value > prepayAmount, "too little");
        open(preimageHash, msg.value - prepayAmount, claimAddress, timelock);
        claimAddress.transfer(prepayAmount);
    }

    function claim(uint256 secret, uint256 amount, address refundAddress, uint256 timelock) external {
        close(sha256(abi.encode(secret)), amount, msg.sender, refundAddress, timelock);
        payable(msg.sender).transfer(amount);
    }

    function withdraw(bytes32 preimageHash, uint256 amount, address claimAddress, uint256 timelock) external {
        require(block.number > timelock, "too early");
        close(preimageHash, amount, claimAddress, msg.sender, timelock);
        payable(msg.sender).transfer(amount);
    }

    function open(bytes32 hash, uint256 amount, address to, uint256 timelock) private {
        bytes32 swap = keccak256(abi.encode(hash, amount, to, msg.sender, timelock));
        require(amount > 0 && timelock > block.number && !isOpen[swap], "unfit");
        isOpen[swap] = true;
    }

    function close(bytes32 hash, uint256 amount, address to, address from, uint256 timelock) private {
        bytes32 swap = keccak256(abi.encode(hash, amount, to, from, timelock));
        require(isOpen[swap], "unknown");
        isOpen[swap] = false;
    }
}
